#include "device/host_device.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>

#include "base/memory.hpp"
#include "base/process.hpp"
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

std::filesystem::path find_compiler() {
  if (const auto chosen = environment("FLUVIA_CXX")) {
    if (const auto path = find_program(*chosen)) return *path;
    throw InputError(
        fmt::format("FLUVIA_CXX names {}, which is not a program; set it to a C++ compiler", *chosen));
  }
  for (const char* name : {"g++", "clang++", "c++"}) {
    if (const auto path = find_program(name)) return *path;
  }
  throw InputError(
      "kernels are compiled at run time, and PATH has no C++ compiler; install one "
      "(on Debian: apt install g++) or set FLUVIA_CXX to its path");
}

}  // namespace

HostDevice::HostDevice(Traits traits)
    : Device(with_host_facts(std::move(traits))), compiler_(find_compiler()) {
  if (!cache_.remark().empty()) remark(cache_.remark());
}

void HostDevice::copy_bytes(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }

void HostDevice::zero_bytes(void* address, std::size_t bytes) { std::memset(address, 0, bytes); }

SharedLibrary HostDevice::compile(const ModuleSource& source, const std::string& entry_header,
                                  const std::vector<std::string>& options) const {
  const std::string text = source.text(entry_header);
  std::vector<std::string> command = {compiler_, "-std=c++17",          "-fPIC",
                                      "-shared", "-fvisibility=hidden", "-w"};
  command.insert(command.end(), options.begin(), options.end());
  return load_library(cache_, command, source.name, text, processor_identity());
}

}  // namespace fluvia::device
