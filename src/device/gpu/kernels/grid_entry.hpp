#pragma once

// The entry points in the language that CUDA and HIP share.

#ifdef __HIPCC_RTC__
#pragma clang force_cuda_host_device begin
#endif

#include "device/gpu/kernels/work_group.hpp"

namespace fluvia::gpu {

struct ThreadBlock {
  FLUVIA_FN int index() const { return blockIdx.x; }
  FLUVIA_FN int count() const { return gridDim.x; }
  FLUVIA_FN int member() const { return threadIdx.x; }
  FLUVIA_FN void barrier() const { __syncthreads(); }
};

/// CUDA refuses to compile a kernel that declares more shared memory than this. A launch may ask for more.
#ifdef __HIPCC_RTC__
inline constexpr unsigned long most_declared_bytes = ~0UL;
#else
inline constexpr unsigned long most_declared_bytes = 48 << 10;
#endif

/// The block's `T`, in shared memory. `Kernel` keeps the kernels' memories apart.
template <class T, class Kernel>
FLUVIA_FN T& shared_object() {
  if constexpr (sizeof(T) <= most_declared_bytes) {
    __shared__ Storage<T> declared;
    return declared.get();
  } else {
    extern __shared__ __attribute__((aligned(16))) char requested[];
    return *reinterpret_cast<T*>(requested);
  }
}

}  // namespace fluvia::gpu

#define FLUVIA_ENTRY(symbol, Kernel)                                                    \
  extern "C" __global__ void __launch_bounds__(fluvia::gpu::GroupSize<Kernel>::value)   \
      symbol(const Kernel kernel, int count, void* partials) {                          \
    using Shared = fluvia::gpu::Shared<fluvia::Spec, Kernel>;                           \
    static_assert(sizeof(Shared) <= fluvia::declared_scratch_bytes);                    \
    fluvia::gpu::run<fluvia::Spec>(kernel, count, partials, fluvia::gpu::ThreadBlock{}, \
                                   fluvia::gpu::shared_object<Shared, Kernel>());       \
  }
