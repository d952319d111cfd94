#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "device/device.hpp"

namespace fluvia::testing {

/// The devices that kernel tests run on: those in `$FLUVIA_TEST_DEVICES` (with commas), or else `cpu`
/// and `reference`.
std::vector<std::string> device_names();

/// A fixture whose tests run once on each device. Derive from it, use `TEST_P`, and name the suite in
/// `FLUVIA_ON_EVERY_DEVICE`.
class DeviceTest : public ::testing::TestWithParam<std::string> {
 protected:
  device::Device& device();

 private:
  std::unique_ptr<device::Device> device_;
};

#define FLUVIA_ON_EVERY_DEVICE(Suite)                                                            \
  INSTANTIATE_TEST_SUITE_P(Devices, Suite, ::testing::ValuesIn(fluvia::testing::device_names()), \
                           [](const auto& test) { return test.param.substr(0, test.param.find(':')); })

/// A file of the project, such as "examples/flood/valley.toml".
std::filesystem::path project_file(const std::string& path);

/// Succeeds if `action` throws a `fluvia::Error` whose message holds every one of `parts`.
::testing::AssertionResult fails_with(const std::function<void()>& action,
                                      const std::vector<std::string>& parts);

}  // namespace fluvia::testing
