#include "device/cuda/cuda_device.hpp"

#include <fmt/core.h>

#include "base/process.hpp"
#include "device/cuda/nvrtc.hpp"
#include "device/gpu/stream_device.hpp"

namespace fluvia::device {
namespace {

struct CudaDriver : StreamDriver {
  static constexpr int capability_major = 75;
  static constexpr int capability_minor = 76;

  explicit CudaDriver(const std::string& file) : StreamDriver(file, Dialect::cuda) {}

  Call<int*> version{*this, "cuDriverGetVersion"};
  Call<int*, int, int> attribute{*this, "cuDeviceGetAttribute"};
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
  int major = 0;
  int minor = 0;
  driver->version(&version);
  driver->attribute(&major, CudaDriver::capability_major, card);
  driver->attribute(&minor, CudaDriver::capability_minor, card);
  const int capability = 10 * major + minor;
  if (capability < 60) {
    throw InputError(fmt::format("the card is sm_{}; use one from Pascal (sm_60) on", capability));
  }
  const auto compiler = Nvrtc::find(capability, version);
  return {fmt::format("sm_{}", capability), compiler, compiler->recipe(capability),
          [driver, card] { return acquire(driver, card); }};
}

}  // namespace

std::vector<Offer> cuda_offers() {
  const auto driver = load_library<CudaDriver>({environment("FLUVIA_CUDA_DRIVER").value_or("libcuda.so.1")},
                                               "install NVIDIA's driver, release 470 or later");
  return stream_offers("cuda", driver, [&](int card) { return examine(driver, card); });
}

}  // namespace fluvia::device
