#include "device/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/process.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/gpu/stream_device.hpp"

namespace fluvia::device {
namespace {

struct CudaDriver : StreamDriver {
  static constexpr int multiprocessors = 16;
  static constexpr int threads_of_multiprocessor = 39;
  static constexpr int capability_major = 75;
  static constexpr int capability_minor = 76;
  static constexpr int shared_memory_on_request = 97;

  explicit CudaDriver(const std::string& file) : StreamDriver(file, Dialect::cuda) {}

  unsigned grant_scratch(void* function, int bytes) const override {
    constexpr int most_dynamic_shared_memory = 8;
    set_function_attribute(function, most_dynamic_shared_memory, bytes);
    return bytes;
  }

  Call<int*> version{*this, "cuDriverGetVersion"};
  Call<void*, int, int> set_function_attribute{*this, "cuFuncSetAttribute"};
  Call<void**, int> retain_context{*this, "cuDevicePrimaryCtxRetain"};
  Call<int> release_context{*this, "cuDevicePrimaryCtxRelease_v2"};
  Call<void*> set_context{*this, "cuCtxSetCurrent"};
};

/// Takes the card's primary context, which other libraries in the process share.
std::function<void()> acquire(const std::shared_ptr<const CudaDriver>& driver, int card) {
  void* retained = nullptr;
  driver->retain_context(&retained, card);
  const std::shared_ptr<void> context(
      retained, [driver, card](void*) { static_cast<void>(driver->release_context.status(card)); });
  return [driver, context] { driver->set_context(context.get()); };
}

Card examine(const std::shared_ptr<const CudaDriver>& driver, int card) {
  int version = 0;
  driver->version(&version);
  const auto attribute = [&](int which) { return driver->attribute(which, card); };
  const int capability =
      10 * attribute(CudaDriver::capability_major) + attribute(CudaDriver::capability_minor);
  if (capability < 60) {
    throw InputError(fmt::format("the card is sm_{}; use one from Pascal (sm_60) on", capability));
  }
  const auto compiler = Nvrtc::find(capability, version);
  return {.architecture = fmt::format("sm_{}", capability),
          .compiler = compiler,
          .recipe = compiler->recipe(capability),
          .acquire = [driver, card] { return acquire(driver, card); },
          .scratch_bytes = std::max(usual_scratch_bytes, attribute(CudaDriver::shared_memory_on_request)),
          .resident_threads =
              attribute(CudaDriver::multiprocessors) * attribute(CudaDriver::threads_of_multiprocessor)};
}

}  // namespace

std::vector<Offer> cuda_offers() {
  const auto driver = load_library<CudaDriver>({environment("FLUVIA_CUDA_DRIVER").value_or("libcuda.so.1")},
                                               "install NVIDIA's driver, release 470 or later");
  return stream_offers("cuda", driver, [&](int card) { return examine(driver, card); });
}

}  // namespace fluvia::device
