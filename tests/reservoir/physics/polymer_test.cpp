#include <cmath>

#include "reservoir/modules/polymer/physics/laws.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir::polymer {
namespace {

TEST(PolymerLaws, MixingRunsFromSeparateFluidsToOne) {
  // Half of the strongest solution, which is 9 times as viscous as water. The full mixture is 4 times.
  const auto thickening = [](double omega) {
    const double of_water = partly_mixed_water(4.0, omega);
    return effective_thickening(of_water, partly_mixed_solution(of_water, 9.0, omega), 0.5);
  };
  EXPECT_NEAR(thickening(0), 1.8, 1e-12);  // The harmonic mean of 1 and 9.
  EXPECT_NEAR(thickening(0.5), 3, 1e-12);  // That of 2 and 6.
  EXPECT_NEAR(thickening(1), 4, 1e-12);
}

TEST(PolymerLaws, ShearTakesAwayWhatThePolymerAdds) {
  // At 1 m/s all of the polymer's effect is left, and at 100 m/s a quarter.
  const std::array pairs{0.0, 1.0, std::log(100), 0.25};
  const View<const double> table{pairs.data(), 4};
  EXPECT_NEAR(shear_factor(table, 5.0, 0.5), 1, 1e-12);
  EXPECT_NEAR(shear_factor(table, 5.0, 1e4), 2.0 / 5, 1e-12);
}

}  // namespace
}  // namespace fluvia::reservoir::polymer
