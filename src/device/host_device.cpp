#include "device/host_device.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "device/toolchain.hpp"

namespace fluvia::device {
namespace {

/// What the system says of the first processor.
std::map<std::string, std::string> processor_facts() {
  std::map<std::string, std::string> facts;
  std::ifstream stream("/proc/cpuinfo");
  for (std::string line; std::getline(stream, line) && !line.empty();) {
    const std::size_t colon = line.find(':');
    facts[std::string(trim(line.substr(0, colon)))] = trim(line.substr(colon + 1));
  }
  return facts;
}

/// What "native" resolves to, since the nodes of a cluster share a home folder.
std::string processor_identity() {
  auto facts = processor_facts();
  std::string identity;
  for (const char* key :
       {"vendor_id", "cpu family", "model", "flags", "CPU implementer", "CPU part", "Features"}) {
    identity += facts[key] + "\n";
  }
  return identity;
}

Traits with_host_facts(Traits traits) {
  const std::string model = processor_facts()["model name"];
  traits.description = fmt::format("{}, {}", model.empty() ? "host processor" : model, traits.description);
  traits.memory_bytes = static_cast<std::size_t>(machine_memory());
  traits.host_memory = true;
  return traits;
}

}  // namespace

HostDevice::HostDevice(Traits traits) : Device(with_host_facts(std::move(traits))) {
  if (!cache_.remark().empty()) remark(cache_.remark());
}

void HostDevice::copy_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

void HostDevice::zero_bytes(void* address, std::size_t bytes) { std::memset(address, 0, bytes); }

SharedLibrary HostDevice::compile(const std::vector<std::string>& command, const std::string& module,
                                  const std::string& text) const {
  return load_library(cache_, command, module, text, processor_identity());
}

}  // namespace fluvia::device
