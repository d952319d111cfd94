#include <cmath>
#include <numeric>

#include "device/cpu/cpu_device.hpp"
#include "device/open_device.hpp"
#include "device/probe_module.hpp"
#include "device/scan.hpp"

namespace fluvia::probes {
namespace {

using device::Buffer;
using device::Precision;
using device::RealBuffer;

struct Target {
  std::string device;
  std::string architecture;
  Precision precision;
};

std::vector<Target> targets() {
  std::vector<Target> all;
  for (const Precision precision : {Precision::double_, Precision::single}) {
    for (const std::string& name : testing::device_names()) {
      all.push_back({name, "", precision});
#ifdef __x86_64__
      if (name != "cpu") continue;
      all.push_back({name, "x86-64", precision});
      if (__builtin_cpu_supports("avx2")) all.push_back({name, "haswell", precision});
#endif
    }
  }
  return all;
}

class KernelShapes : public ::testing::TestWithParam<Target> {
 protected:
  RealBuffer reals(const std::vector<double>& values) { return {*device, GetParam().precision, values}; }

  std::unique_ptr<device::Device> device = GetParam().architecture.empty()
                                               ? device::open_device(GetParam().device, 2)
                                               : device::open_cpu_device(2, GetParam().architecture);
  ProbeModule probes{*device, GetParam().precision};
};

TEST_P(KernelShapes, MaskedStoresLeaveTheTailAndOtherLanesAlone) {
  std::vector<double> x(5003 + 9);
  for (int i = 0; i < std::ssize(x); ++i) x[i] = i % 3 == 0 ? -1 : i;
  const RealBuffer y = reals(std::vector(x.size(), 7.0));
  probes.masked_axpy(5003, {reals(x), y, 0.5});
  const auto result = y.download();
  for (int i = 0; i < std::ssize(x); ++i) ASSERT_EQ(result[i], i < 5003 && i % 3 != 0 ? 7 + i / 2.0 : 7) << i;
}

TEST_P(KernelShapes, GathersAndScatters) {
  const Buffer<int> order(*device, {4, -1, 0, 3, 1});
  const RealBuffer to = reals({0, 0, -5, 0, 0});
  probes.permute(5, {order, reals({10, 20, 30, 40, 50}), to});
  EXPECT_EQ(to.download(), (std::vector<double>{12, 24, -5, 43, 50}));
}

TEST_P(KernelShapes, GathersFromNearAndFarAlike) {
  constexpr int stride = 301;
  std::vector<int> order;
  for (int i = 0; i < 64; ++i) order.push_back(i % 7 == 0 ? -1 : i + 5);
  for (int i = 0; i < 64; ++i) order.push_back(i % 16 < 5 ? 200 - i % 16 : i % 8);
  for (int i = 0; i < 64; ++i) order.push_back(i * 37 % stride);
  order.insert(order.end(), 32, -1);
  for (int i = stride - 21; i < stride; ++i) order.push_back(i);
  std::vector<double> from(static_cast<std::size_t>(2) * stride);
  std::iota(from.begin(), from.end(), 0);
  const RealBuffer result = reals(std::vector(order.size(), -1.0));
  probes.gather_near(static_cast<int>(order.size()),
                     {Buffer<int>(*device, order), reals(from), result, stride});
  std::vector<double> expected;
  for (const int index : order) expected.push_back(index < 0 ? 0 : 3 * index + 2 * stride);
  EXPECT_EQ(result.download(), expected);
}

TEST_P(KernelShapes, MathsAndDerivativesMatchTheStandardLibrary) {
  const auto f = [](double t) {
    return std::exp(-t) * std::sin(t) + std::pow(t, 1.5) / std::sqrt(1 + t) + std::max(std::log(t), 0.0) +
           std::abs(std::tanh(1 - t));
  };
  std::vector<double> x(21);
  for (int i = 0; i < 21; ++i) x[i] = 0.125 + 0.25 * i;
  const RealBuffer result(*device, GetParam().precision, 42);
  probes.differentiate(21, {reals(x), result});
  const auto values = result.download();
  const bool single = GetParam().precision == Precision::single;
  for (int i = 0; i < 21; ++i) {
    EXPECT_NEAR(values[i], f(x[i]), single ? 1e-5 : 1e-14);
    EXPECT_NEAR(values[21 + i], (f(x[i] + 1e-6) - f(x[i] - 1e-6)) / 2e-6, single ? 1e-5 : 1e-8);
  }
}

TEST_P(KernelShapes, TablesInterpolateAndExtrapolate) {
  // Table 0 is x squared at 0, 1, 2, 3; table 1 is the line through (0, 5) and (10, 0).
  const Buffer<int> starts(*device, {0, 4, 6});
  const RealBuffer knots = reals({0, 1, 2, 3, 0, 10});
  const RealBuffer lines = reals({0, 1, 1, 3, 4, 5, 9, 5, 5, -0.5, 0, -0.5});
  for (const int last_table : {0, 1}) {
    const Buffer<int> table(*device, {0, 0, 0, 0, last_table});
    const RealBuffer x = reals({-1, 1.5, 2, 4, 2.5});
    probes.look_up(5, {starts, knots, lines, table, x});
    EXPECT_EQ(x.download(), (std::vector<double>{-1, 2.5, 4, 14, last_table == 0 ? 6.5 : 3.75}));
  }
}

TEST_P(KernelShapes, ReductionsIgnoreIdleLanesAndKeepNaN) {
  const RealBuffer result = reals({0, 0});
  for (const int count : {1, 37, 4099}) {
    std::vector<double> x(count);
    std::iota(x.begin(), x.end(), -count - 2);
    probes.sum_and_maximum(count, {reals(x), result});
    EXPECT_EQ(result.download(), (std::vector<double>{-count * (count + 3) / 2.0, -3}));
    x[count / 2] = NAN;
    probes.sum_and_maximum(count, {reals(x), result});
    EXPECT_TRUE(std::isnan(result.get(0)) && std::isnan(result.get(1)));
  }
  probes.sum_and_maximum(0, {reals({}), result});
  EXPECT_EQ(result.download(), (std::vector<double>{0, -INFINITY}));
}

TEST_P(KernelShapes, TeamsShareScratchMemory) {
  constexpr int side = TransposeTiles::side;
  std::vector<float> values(3 * side * side);
  std::iota(values.begin(), values.end(), 0.0F);
  Buffer<float> tiles(*device, values);
  probes.transpose_tiles(3, {tiles});
  values = tiles.download();
  for (int i = 0; i < std::ssize(values); ++i) {
    const int within = i % (side * side);
    const int transposed = i - within + within % side * side + within / side;
    ASSERT_EQ(values[i], transposed);
  }
}

INSTANTIATE_TEST_SUITE_P(Devices, KernelShapes, ::testing::ValuesIn(targets()), [](const auto& test) {
  return test.param.device.substr(0, test.param.device.find(':')) + "_" + std::to_string(test.index);
});

class ScanTest : public testing::DeviceTest {};

TEST_P(ScanTest, MatchesTheStandardLibrary) {
  for (const int count : {1, 2048, 2049, 10000}) {
    std::vector<int> values(count);
    for (int i = 0; i < count; ++i) values[i] = (i * 7 + 3) % 5;
    Buffer<int> buffer(device(), values);
    device::Scan scan(device(), count);
    scan(buffer);
    EXPECT_EQ(scan.total().get(0), std::accumulate(values.begin(), values.end(), 0));
    std::exclusive_scan(values.begin(), values.end(), values.begin(), 0);
    EXPECT_EQ(buffer.download(), values);
  }
}

FLUVIA_ON_EVERY_DEVICE(ScanTest);

}  // namespace
}  // namespace fluvia::probes
