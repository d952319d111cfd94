#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "device/device.hpp"
#include "device/kernel_cache.hpp"
#include "device/shared_library.hpp"

namespace fluvia::device {

/// What the `cpu` and `reference` devices share: the host's memory and its C++ compiler.
class HostDevice : public Device {
 public:
  void copy_bytes(void* to, const void* from, std::size_t bytes) override;
  void zero_bytes(void* address, std::size_t bytes) override;

 protected:
  /// Fills in the memory and the description.
  explicit HostDevice(Traits traits);

  void upload_bytes(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download_bytes(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }

  SharedLibrary compile(const ModuleSource& source, const std::string& entry_header,
                        const std::vector<std::string>& options) const;

 private:
  std::filesystem::path compiler_;
  KernelCache cache_;
};

}  // namespace fluvia::device
