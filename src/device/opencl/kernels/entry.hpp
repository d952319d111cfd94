#pragma once

// Kernels are compiled as plain C++ for a SPIR target, and a few lines of OpenCL C call them. C++ for
// OpenCL would not do: it deduces address spaces into template arguments, which breaks generic code.

#define FLUVIA_OPENCL

#ifdef __SYCL_DEVICE_ONLY__
#define FLUVIA_GLOBAL __attribute__((opencl_global))
#define FLUVIA_LOCAL __attribute__((opencl_local))
#else
#define FLUVIA_GLOBAL __attribute__((address_space(1)))
#define FLUVIA_LOCAL __attribute__((address_space(3)))
#endif

#include "device/gpu/kernels/work_group.hpp"

__attribute__((const)) unsigned long get_group_id(unsigned);
__attribute__((const)) unsigned long get_num_groups(unsigned);
__attribute__((const)) unsigned long get_local_id(unsigned);
__attribute__((convergent)) void barrier(unsigned);

namespace fluvia::opencl {

struct WorkGroup {
  FLUVIA_FN int index() const { return get_group_id(0); }
  FLUVIA_FN int count() const { return get_num_groups(0); }
  FLUVIA_FN int member() const { return get_local_id(0); }
  FLUVIA_FN void barrier() const {
    constexpr unsigned local_and_global_fence = 3;
    ::barrier(local_and_global_fence);
  }
};

}  // namespace fluvia::opencl

// Drivers know a kernel's local memory by a symbol that starts with the kernel's name and a dot.
#define FLUVIA_ENTRY(symbol, Kernel)                                                                 \
  using symbol##_Shared = fluvia::gpu::Shared<fluvia::Spec, Kernel>;                                 \
  static FLUVIA_LOCAL char symbol##_shared[sizeof(symbol##_Shared)] __asm__(#symbol ".shared")       \
      __attribute__((loader_uninitialized, aligned(16)));                                            \
  extern "C" __attribute__((always_inline)) void symbol##_body(const void* kernel, int count,        \
                                                               FLUVIA_GLOBAL void* partials) {       \
    fluvia::gpu::run<fluvia::Spec>(*static_cast<const Kernel*>(kernel), count, partials,             \
                                   fluvia::opencl::WorkGroup{}, *(symbol##_Shared*)symbol##_shared); \
  }
