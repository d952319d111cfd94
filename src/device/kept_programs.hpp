#pragma once

#include <map>
#include <memory>
#include <string>

#include "device/device.hpp"

namespace fluvia::device {

/// While it lives, the modules that this thread compiles for a device are kept, and serve each later module
/// of the same source. A solver that is set up many times so loads its kernels once. It must not outlive the
/// device.
class KeptPrograms {
 public:
  explicit KeptPrograms(const Device& device);
  KeptPrograms(const KeptPrograms&) = delete;
  KeptPrograms& operator=(const KeptPrograms&) = delete;
  ~KeptPrograms();

  /// That of this thread for a device, or null.
  static KeptPrograms* of(const Device& device);

  /// Null if there is none.
  std::unique_ptr<Program> find(const ModuleSource& source) const;
  void keep(const ModuleSource& source, std::unique_ptr<Program> program);

 private:
  const Device& device_;
  KeptPrograms* outer_;
  std::map<std::string, std::shared_ptr<Program>> programs_;
};

}  // namespace fluvia::device
