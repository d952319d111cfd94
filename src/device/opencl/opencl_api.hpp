#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "device/gpu/vendor_library.hpp"

namespace fluvia::device {

/// A function that makes an object and gives its status through a last parameter.
template <class... Parameters>
class Create {
 public:
  Create(const VendorLibrary& library, const std::string& name, const std::string& release)
      : library_(library),
        name_(name),
        function_(library.symbol<void*(Parameters..., int*)>(name)),
        release_(library, release) {}

  Handle operator()(Parameters... arguments) const {
    int status = 0;
    void* object = function_(arguments..., &status);
    library_.check(status, name_);
    return release_.owning(object);
  }

 private:
  const VendorLibrary& library_;
  std::string name_;
  void* (*function_)(Parameters..., int*);
  Call<void*> release_;
};

/// The part of OpenCL 2.1 that we use. Every handle is a `void*`. An `Enqueue` ends in three
/// parameters for events, which one ordered queue does not need.
class OpenclApi : public VendorLibrary {
  using Size = std::size_t;
  using Bits = std::uint64_t;
  template <class... Parameters>
  using Enqueue = Call<void*, Parameters..., unsigned, const void*, void*>;

  std::string describe(int status) const override { return "OpenCL status " + std::to_string(status); }

 public:
  static constexpr int device_not_found = -1;
  static constexpr int platform_not_found = -1001;
  static constexpr Bits gpu_type = 4;
  static constexpr Bits all_types = 0xFFFFFFFF;
  static constexpr Bits read_write = 1;
  static constexpr unsigned platform_name = 0x0902;
  static constexpr unsigned device_type = 0x1000;
  static constexpr unsigned max_parameter_size = 0x1017;
  static constexpr unsigned memory_size = 0x101F;
  static constexpr unsigned local_memory_size = 0x1023;
  static constexpr unsigned device_name = 0x102B;
  static constexpr unsigned extensions = 0x1030;
  static constexpr unsigned svm_capabilities = 0x1053;
  static constexpr unsigned il_version = 0x105B;
  static constexpr unsigned build_log = 0x1183;
  static constexpr unsigned kernel_local_memory = 0x11B2;
  static constexpr unsigned svm_pointers = 0x11B6;

  using VendorLibrary::VendorLibrary;

  using Info = Call<void*, unsigned, Size, void*, Size*>;
  Call<unsigned, void**, unsigned*> platforms{*this, "clGetPlatformIDs"};
  Call<void*, Bits, unsigned, void**, unsigned*> devices{*this, "clGetDeviceIDs"};
  Info platform_info{*this, "clGetPlatformInfo"};
  Info device_info{*this, "clGetDeviceInfo"};

  Create<const void*, unsigned, void* const*, void*, void*> context{*this, "clCreateContext",
                                                                    "clReleaseContext"};
  Create<void*, void*, Bits> queue{*this, "clCreateCommandQueue", "clReleaseCommandQueue"};
  Call<void*> finish{*this, "clFinish"};

  Create<void*, const void*, Size> program_from_il{*this, "clCreateProgramWithIL", "clReleaseProgram"};
  Create<void*, unsigned, void* const*, const Size*, const char**, int*> program_from_binary{
      *this, "clCreateProgramWithBinary", "clReleaseProgram"};
  Create<void*, unsigned, const char**, const Size*> program_from_source{*this, "clCreateProgramWithSource",
                                                                         "clReleaseProgram"};
  Call<void*, unsigned, void* const*, const char*, void*, void*> build{*this, "clBuildProgram"};
  Call<void*, void*, unsigned, Size, void*, Size*> build_info{*this, "clGetProgramBuildInfo"};
  Create<void*, const char*> kernel{*this, "clCreateKernel", "clReleaseKernel"};
  Call<void*, void*, unsigned, Size, void*, Size*> kernel_info{*this, "clGetKernelWorkGroupInfo"};
  Call<void*, unsigned, Size, const void*> set_argument{*this, "clSetKernelArg"};
  Call<void*, unsigned, Size, const void*> set_execution_info{*this, "clSetKernelExecInfo"};
  Enqueue<void*, unsigned, const Size*, const Size*, const Size*> launch{*this, "clEnqueueNDRangeKernel"};

  void* (*svm_allocate)(void*, Bits, Size,
                        unsigned) = symbol<void*(void*, Bits, Size, unsigned)>("clSVMAlloc");
  void (*svm_release)(void*, void*) = symbol<void(void*, void*)>("clSVMFree");
  Enqueue<unsigned, void*, const void*, Size> svm_copy{*this, "clEnqueueSVMMemcpy"};
  Enqueue<void*, const void*, Size, Size> svm_fill{*this, "clEnqueueSVMMemFill"};

  Create<void*, Bits, Size, void*> buffer{*this, "clCreateBuffer", "clReleaseMemObject"};
  Enqueue<void*, unsigned, Size, Size, const void*> write_buffer{*this, "clEnqueueWriteBuffer"};
  Enqueue<void*, unsigned, Size, Size, void*> read_buffer{*this, "clEnqueueReadBuffer"};
  Enqueue<void*, void*, Size, Size, Size> copy_buffer{*this, "clEnqueueCopyBuffer"};
  Enqueue<void*, const void*, Size, Size, Size> fill_buffer{*this, "clEnqueueFillBuffer"};
};

}  // namespace fluvia::device
