#pragma once

#include <string>
#include <vector>

#include "device/cuda/nvrtc.hpp"
#include "device/hip/hiprtc.hpp"

namespace fluvia::cross {

/// What a GPU compiler made of one kernel. Sizes are for each thread.
struct KernelReport {
  int registers = 0;
  int spilled_bytes = 0;
  int stack_bytes = 0;   ///< Spills, and arrays that are indexed at run time.
  bool doubles = false;  ///< Known only for NVIDIA.
};

/// Each compiles a module and reports on its kernels, in their order.
std::vector<KernelReport> report(const device::Nvrtc& nvrtc, int capability,
                                 const device::ModuleSource& module);
std::vector<KernelReport> report(const device::Hiprtc& hiprtc, const std::string& architecture,
                                 const device::ModuleSource& module);

}  // namespace fluvia::cross
