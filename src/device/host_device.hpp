#pragma once

#include <string>
#include <vector>

#include "device/device.hpp"
#include "device/kernel_cache.hpp"
#include "device/shared_library.hpp"

namespace fluvia::device {

/// What the `cpu` and `reference` devices share: the host's memory and its kernel cache.
class HostDevice : public Device {
 public:
  void copy_bytes(void* to, const void* from, std::size_t bytes) override;
  void zero_bytes(void* address, std::size_t bytes) override;

 protected:
  /// Fills in the memory and the description.
  explicit HostDevice(Traits traits);

  void upload_bytes(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }
  void download_bytes(void* to, const void* from, std::size_t bytes) override { copy(to, from, bytes); }

  /// From the cache, or else compiled for this processor.
  SharedLibrary compile(const std::vector<std::string>& command, const std::string& module,
                        const std::string& text) const;

  const KernelCache& cache() const { return cache_; }

 private:
  KernelCache cache_;
};

}  // namespace fluvia::device
