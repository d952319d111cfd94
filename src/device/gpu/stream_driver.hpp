#pragma once

#include <cstddef>
#include <string>

#include "device/gpu/vendor_library.hpp"

namespace fluvia::device {

/// What the CUDA driver and the HIP runtime have in common: the same calls under two names. Device
/// addresses and all handles are pointers wide.
class StreamDriver : public VendorLibrary {
 public:
  enum class Dialect { cuda, hip };

  static constexpr int out_of_memory = 2;
  static constexpr unsigned non_blocking_stream = 1;
  static constexpr int capture_thread_local = 1;

  StreamDriver(const std::string& file, Dialect dialect) : VendorLibrary(file), dialect_(dialect) {}

  /// Lets a kernel have more than `usual_scratch_bytes`, and returns the bytes that its launches must name.
  virtual unsigned grant_scratch(void* function, int bytes) const = 0;

  int attribute(int which, int card) const {
    int value = 0;
    get_attribute(&value, which, card);
    return value;
  }

 private:
  Dialect dialect_;

  const char* named(const char* cuda, const char* hip) const {
    return dialect_ == Dialect::cuda ? cuda : hip;
  }

  std::string describe(int status) const override {
    const char* text = nullptr;
    const Call<int, const char**> explain(*this, named("cuGetErrorString", "hipDrvGetErrorString"));
    return (explain.status(status, &text) == 0 ? std::string(text) + ", " : "") + "status " +
           std::to_string(status);
  }

 public:
  using Size = std::size_t;

  Call<unsigned> initialize{*this, named("cuInit", "hipInit")};
  Call<int*> count_cards{*this, named("cuDeviceGetCount", "hipGetDeviceCount")};
  Call<int*, int> get_card{*this, named("cuDeviceGet", "hipDeviceGet")};
  Call<char*, int, int> card_name{*this, named("cuDeviceGetName", "hipDeviceGetName")};
  Call<int*, int, int> get_attribute{*this, named("cuDeviceGetAttribute", "hipDeviceGetAttribute")};
  Call<Size*, int> card_memory{*this, named("cuDeviceTotalMem_v2", "hipDeviceTotalMem")};
  Call<Size*, Size*> free_and_total_memory{*this, named("cuMemGetInfo_v2", "hipMemGetInfo")};

  Call<void**, Size> allocate{*this, named("cuMemAlloc_v2", "hipMalloc")};
  Call<void*> release{*this, named("cuMemFree_v2", "hipFree")};
  Call<void**, Size, unsigned> allocate_pinned{*this, named("cuMemHostAlloc", "hipHostMalloc")};
  Call<void*> release_pinned{*this, named("cuMemFreeHost", "hipHostFree")};
  Call<void*, const void*, Size, void*> upload{*this, named("cuMemcpyHtoDAsync_v2", "hipMemcpyHtoDAsync")};
  Call<void*, const void*, Size, void*> download{*this, named("cuMemcpyDtoHAsync_v2", "hipMemcpyDtoHAsync")};
  Call<void*, const void*, Size, void*> copy{*this, named("cuMemcpyDtoDAsync_v2", "hipMemcpyDtoDAsync")};
  Call<void*, unsigned char, Size, void*> fill{*this, named("cuMemsetD8Async", "hipMemsetD8Async")};

  Call<void**, unsigned> create_stream{*this, named("cuStreamCreate", "hipStreamCreateWithFlags")};
  Call<void*> destroy_stream{*this, named("cuStreamDestroy_v2", "hipStreamDestroy")};
  Call<void*> wait{*this, named("cuStreamSynchronize", "hipStreamSynchronize")};

  Call<void**, const void*> load_module{*this, named("cuModuleLoadData", "hipModuleLoadData")};
  Call<void*> unload_module{*this, named("cuModuleUnload", "hipModuleUnload")};
  Call<void**, void*, const char*> get_function{*this, named("cuModuleGetFunction", "hipModuleGetFunction")};
  /// Function, grid (3), block (3), dynamic shared bytes, stream, parameters, extra.
  Call<void*, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, void*, void**, void**>
      launch{*this, named("cuLaunchKernel", "hipModuleLaunchKernel")};

  Call<void*, int> begin_capture{*this, named("cuStreamBeginCapture_v2", "hipStreamBeginCapture")};
  Call<void*, void**> end_capture{*this, named("cuStreamEndCapture", "hipStreamEndCapture")};
  Call<void*> destroy_graph{*this, named("cuGraphDestroy", "hipGraphDestroy")};
  Call<void**, void*, unsigned long long> instantiate_graph{
      *this, named("cuGraphInstantiateWithFlags", "hipGraphInstantiateWithFlags")};
  Call<void*, void*> launch_graph{*this, named("cuGraphLaunch", "hipGraphLaunch")};
  Call<void*> destroy_instance{*this, named("cuGraphExecDestroy", "hipGraphExecDestroy")};
};

}  // namespace fluvia::device
