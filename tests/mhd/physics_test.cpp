#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "mhd/physics/recovery.hpp"
#include "mhd/physics/stencils.hpp"

namespace fluvia::mhd {
namespace {

using Metric = CurvedMetric<double>;

/// Random states in a metric with every term present.
class Recovery : public ::testing::Test {
 protected:
  double uniform(double low, double high) { return low + (high - low) * (random_() * 0x1p-32); }
  double logarithmic(double low, double high) { return std::exp(uniform(std::log(low), std::log(high))); }
  double norm2(const Vector<double>& v) const { return dot(metric.lower(v), v); }

  Vector<double> of_length(double length) {
    Vector<double> v = {{uniform(-1, 1), uniform(-1, 1), uniform(-1, 1)}};
    const double scale = length / std::sqrt(norm2(v));
    for (int i = 0; i < 3; ++i) v[i] *= scale;
    return v;
  }

  const Metric metric{{{0.7, 0.2, -0.1, 0.3, 1.5, 0.2, -0.3, 2, 0.1, 0.8}}};

 private:
  std::mt19937 random_{8};
};

TEST_F(Recovery, FindsStatesUpToLorentzFactor100AndMagnetisation1000) {
  for (int trial = 0; trial < 20'000; ++trial) {
    const double gamma = std::array{4.0 / 3, 5.0 / 3, 2.0}[trial % 3];
    const Gas<double> gas{gamma, gamma / (gamma - 1)};
    const double lorentz = trial % 10 == 0 ? 100 : 1 + logarithmic(1e-6, 99);
    const double magnetisation = trial % 7 == 0 ? 1000 : logarithmic(1e-4, 1000);
    const double rho = logarithmic(1e-6, 1e3);
    Primitive<double> state{rho, rho * logarithmic(1e-3, 100), of_length(std::sqrt(square(lorentz) - 1)),
                            of_length(1)};
    const double scale =
        std::sqrt(magnetisation * rho / Plasma<true, double, Metric>(state, metric, gas).field_squared);
    for (int i = 0; i < 3; ++i) state.field[i] *= scale;
    const Conserved<double> u = to_grid(Plasma<true, double, Metric>(state, metric, gas).densities(), metric);

    const Primitive<double> anywhere{1, logarithmic(1e-6, 1e6), of_length(logarithmic(1e-3, 1e3)),
                                     state.field};
    const Primitive<double> found = recover<true>(from_grid(u, metric), anywhere, metric, gas, true);
    // The gas holds as little as 1e-10 of the energy, and rounding grows by that much.
    ASSERT_NEAR(found.density / state.density, 1, 1e-6) << trial;
    ASSERT_NEAR(found.pressure / state.pressure, 1, 1e-4) << trial;
    ASSERT_LT(std::sqrt(norm2(found.motion - state.motion)), 1e-6 * lorentz) << trial;
  }
}

TEST_F(Recovery, GivesFiniteValuesWhereNoStateFits) {
  int unphysical = 0;
  for (int trial = 0; trial < 5'000; ++trial) {
    const Vector<double> s = of_length(logarithmic(1e-3, 1e5));
    const Conserved<double> u = {{1, s[0], s[1], s[2], uniform(-1, 1) * logarithmic(1e-3, 1e5)}};
    const Primitive<double> found =
        recover<true>(u, {1, 1, {}, of_length(logarithmic(1e-3, 100))}, metric, {4.0 / 3, 4}, true);
    ASSERT_TRUE(found.density > 0 && std::isfinite(found.pressure + norm2(found.motion))) << trial;
    unphysical += found.pressure < 0 ? 1 : 0;
  }
  EXPECT_GT(unphysical, 2'500);
}

/// The order at which an error falls as the spacing halves.
template <class Error>
double order_of(const Error& error) {
  return std::log2(std::abs(error(0.1) / error(0.05)));
}

template <Reconstruction method>
void expect_order_without_overshoot(double order) {
  const auto error = [](double h) {
    return reconstruct<method>([&](int k) { return std::exp((k + 0.5) * h); }, 0.0).left - 1;
  };
  EXPECT_NEAR(order_of(error), order, 0.2);
  for (int jump = -2; jump <= 2; ++jump) {
    const auto [left, right] = reconstruct<method>([&](int k) { return k < jump ? 1.0 : 0.0; }, 0.0);
    EXPECT_NEAR(left, jump >= 0 ? 1 : 0, 1e-12);
    EXPECT_NEAR(right, jump > 0 ? 1 : 0, 1e-12);
  }
}

TEST(Stencils, EachReconstructionHasItsOrderAndKeepsAStep) {
  expect_order_without_overshoot<Reconstruction::first_order>(1);
  expect_order_without_overshoot<Reconstruction::minmod>(2);
  expect_order_without_overshoot<Reconstruction::mc>(2);
  expect_order_without_overshoot<Reconstruction::mp5>(5);
  expect_order_without_overshoot<Reconstruction::weno_z>(5);
}

template <int order>
void expect_corrections() {
  const auto corrected = [](double x, double h) {
    return std::exp(x) + derivative_correction<order, double>([&](int k) { return std::exp(x + k * h); });
  };
  EXPECT_NEAR(order_of([&](double h) { return (corrected(h / 2, h) - corrected(-h / 2, h)) / h - 1; }), order,
              0.1);
  const auto at_face = [&](double h) {
    return corrected(0, h) + point_correction<order, double>([&](int k) { return corrected(k * h, h); }) - 1;
  };
  EXPECT_NEAR(order_of(at_face), order, 0.1);
  const auto at_centre = [&](double h) {
    const auto face = [&](int k) { return corrected((k - 0.5) * h, h); };
    return (face(0) + face(1)) / 2 + centre_correction<order, double>(face) - 1;
  };
  EXPECT_NEAR(order_of(at_centre), order, 0.1);
}

TEST(Stencils, CorrectionsHaveTheirOrder) {
  expect_corrections<4>();
  expect_corrections<6>();
}

}  // namespace
}  // namespace fluvia::mhd
