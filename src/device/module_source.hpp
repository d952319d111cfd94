#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "kernel/launch.hpp"

namespace fluvia::device {

/// The scratch memory that CUDA gives a team without being asked for more.
inline constexpr int usual_scratch_bytes = 48 << 10;

struct KernelSource {
  std::string type;  ///< The kernel's qualified name.
  std::size_t bytes = 0;
  LaunchInfo launch{};

  /// For people, such as `linalg::Relax<1>`.
  std::string name() const;
  /// What its module exports it as, and profilers show, such as `linalg_Relax_1`.
  std::string symbol() const;
};

/// All that defines a module, the same for every device.
struct ModuleSource {
  std::string name;
  std::vector<std::string> headers;
  std::string spec;  ///< Code in namespace `fluvia` that defines `struct Spec`.
  std::vector<KernelSource> kernels;
  int scratch_bytes = usual_scratch_bytes;  ///< No team's scratch is larger.

  /// One translation unit, with the embedded headers pasted in. `entry_header` is the device's own,
  /// and defines the macro `FLUVIA_ENTRY(symbol, Kernel)`.
  std::string text(const std::string& entry_header) const;
};

}  // namespace fluvia::device
