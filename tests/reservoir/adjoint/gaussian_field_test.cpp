#include "reservoir/study/gaussian_field.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace fluvia::reservoir {

namespace {

/// Between the first cell and each point, from the root applied twice.
std::vector<double> covariances(const GaussianField& field) {
  std::vector<double> impulse(field.size());
  impulse[field.place_of({0, 0, 0})] = 1;
  return field.correlate(field.correlate(impulse));
}

TEST(GaussianField, HasTheSphericalCovarianceAndDoesNotWrapRound) {
  const GaussianField field({30, 20, 6}, {10, 10, 2}, {.ranges = {{100, 50, 8}}}, {});
  const std::vector<double> found = covariances(field);
  const auto at = [&](int i, int j, int k) { return found[field.place_of({i, j, k})]; };
  constexpr double at_half_a_range = 1 - 1.5 * 0.5 + 0.5 * 0.125;
  EXPECT_NEAR(at(0, 0, 0), 1, 1e-12);
  EXPECT_NEAR(at(5, 0, 0), at_half_a_range, 1e-12);
  EXPECT_NEAR(at(3, 2, 0), at_half_a_range, 1e-12);
  EXPECT_NEAR(at(0, 0, 2), at_half_a_range, 1e-12);
  EXPECT_NEAR(at(29, 0, 0), 0, 1e-12);
}

TEST(GaussianField, TurnsItsLongRangeFromITowardsJ) {
  const Prior prior{.ranges = {{100, 20, 1}}, .variogram = "exponential", .azimuth = 45};
  const GaussianField field({30, 30, 1}, {10, 10, 1}, prior, {});
  EXPECT_NEAR(covariances(field)[field.place_of({3, 3, 0})], std::exp(-3 * std::sqrt(1800.0) / 100), 1e-3);
}

}  // namespace

}  // namespace fluvia::reservoir
