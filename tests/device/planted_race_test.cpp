#include "device/open_device.hpp"
#include "device/probe_module.hpp"

namespace fluvia::probes {
namespace {

// ctest runs this under Oclgrind alone, and expects the race to be reported.
TEST(PlantedRace, DISABLED_TwoItemsWriteOnePlace) {
  const auto device = device::open_device("opencl");
  const auto precision = device::Precision::single;
  ProbeModule probes(*device, precision);
  const device::Buffer<int> order(*device, {0, 0});
  const device::RealBuffer from(*device, precision, std::vector{10.0});
  const device::RealBuffer to(*device, precision, std::vector{0.0});
  probes.permute(2, {order, from, to});
  EXPECT_NEAR(to.download()[0], 10.5, 0.5);
}

}  // namespace
}  // namespace fluvia::probes
