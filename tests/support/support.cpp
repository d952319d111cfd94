#include "support/support.hpp"

#include <sstream>

#include "base/process.hpp"
#include "device/open_device.hpp"
#include "fluvia/error.hpp"

namespace fluvia::testing {

std::vector<std::string> device_names() {
  std::istringstream list(environment("FLUVIA_TEST_DEVICES").value_or("cpu,reference"));
  std::vector<std::string> names;
  for (std::string name; std::getline(list, name, ',');) names.push_back(name);
  return names;
}

device::Device& DeviceTest::device() {
  if (!device_) device_ = device::open_device(GetParam(), 1);
  return *device_;
}

std::filesystem::path project_file(const std::string& path) {
  return std::filesystem::path(environment("FLUVIA_SOURCE_DIR").value_or(FLUVIA_SOURCE_DIR)) / path;
}

::testing::AssertionResult fails_with(const std::function<void()>& action,
                                      const std::vector<std::string>& parts) {
  try {
    action();
  } catch (const Error& error) {
    const std::string message = error.what();
    for (const std::string& part : parts) {
      if (message.find(part) != std::string::npos) continue;
      return ::testing::AssertionFailure() << '"' << part << "\" is not in: " << message;
    }
    return ::testing::AssertionSuccess();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

}  // namespace fluvia::testing
