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

}  // namespace fluvia::gpu

#define FLUVIA_ENTRY(symbol, Kernel)                                                                   \
  extern "C" __global__ void __launch_bounds__(fluvia::gpu::GroupSize<Kernel>::value)                  \
      symbol(const Kernel kernel, int count, void* partials) {                                         \
    __shared__ fluvia::gpu::Storage<fluvia::gpu::Shared<fluvia::Spec, Kernel>> shared;                 \
    fluvia::gpu::run<fluvia::Spec>(kernel, count, partials, fluvia::gpu::ThreadBlock{}, shared.get()); \
  }
