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
  static constexpr int threads_of_multiprocessor = 57;
  static constexpr int multiprocessors = 63;
  static constexpr int shared_memory = 74;

  explicit HipDriver(const std::string& file) : StreamDriver(file, Dialect::hip) {}

  /// A kernel may declare all that the card has.
  unsigned grant_scratch(void* /*function*/, int /*bytes*/) const override { return 0; }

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
    const auto attribute = [&](int which) { return driver->attribute(which, card); };
    return {.architecture = architecture,
            .compiler = Hiprtc::find(),
            .recipe = Hiprtc::recipe(architecture),
            .acquire = [make_current] { return make_current; },
            .scratch_bytes = attribute(HipDriver::shared_memory),
            .resident_threads =
                attribute(HipDriver::multiprocessors) * attribute(HipDriver::threads_of_multiprocessor)};
  });
}

}  // namespace fluvia::device
