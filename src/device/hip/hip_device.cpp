#include "device/hip/hip_device.hpp"

#include <array>

#include "base/process.hpp"
#include "device/gpu/stream_device.hpp"
#include "device/hip/hiprtc.hpp"

namespace fluvia::device {
namespace {

/// `hipDeviceProp_tR0600`, of which we need only `gcnArchName`.
struct alignas(8) Properties {
  std::array<char, 1160> before;
  std::array<char, 256> architecture;
  std::array<char, 56> after;
};

struct HipDriver : StreamDriver {
  explicit HipDriver(const std::string& file) : StreamDriver(file, Dialect::hip) {}

  Call<Properties*, int> properties{*this, "hipGetDevicePropertiesR0600"};
  Call<int> set_card{*this, "hipSetDevice"};
};

}  // namespace

std::vector<Offer> hip_offers() {
  const auto chosen = environment("FLUVIA_HIP_DRIVER");
  const auto driver =
      load_library<HipDriver>(chosen ? std::vector{*chosen} : rocm_candidates("libamdhip64"), rocm_remedy);
  return stream_offers("hip", driver, [&](int card) -> Card {
    Properties properties{};
    driver->properties(&properties, card);
    const std::string architecture = properties.architecture.data();
    const auto make_current = [driver, card] { driver->set_card(card); };
    return {architecture, Hiprtc::find(), Hiprtc::recipe(architecture),
            [make_current] { return make_current; }};
  });
}

}  // namespace fluvia::device
