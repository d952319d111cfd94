#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kernel/launch.hpp"

namespace fluvia::device {

struct KernelSource {
  std::string type;  ///< The kernel's qualified name.
  std::size_t bytes = 0;
  LaunchInfo launch{};
};

/// All that defines a module, the same for every device.
struct ModuleSource {
  std::string name;
  std::vector<std::string> headers;
  std::string spec;  ///< Code in namespace `fluvia` that defines `struct Spec`.
  std::vector<KernelSource> kernels;

  /// One translation unit, with the embedded headers pasted in. `entry_header` is the device's own,
  /// and defines the macro `FLUVIA_ENTRY(symbol, Kernel)`.
  std::string text(const std::string& entry_header) const;
};

/// The name under which a module exports its kernel number `index`.
std::string entry_symbol(int index);

}  // namespace fluvia::device
