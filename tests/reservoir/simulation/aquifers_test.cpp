#include <cmath>
#include <numbers>

#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

class AquiferTest : public testing::DeviceTest {};

TEST_P(AquiferTest, FetkovichsFillsATankExponentially) {
  // Two capacities of 2.5 and 5 m³/bar, 1 bar apart, behind 0.1 m³/(day bar).
  const RowDeck deck{.cells = 1,
                     .compressibility = 1e-3,
                     .water_saturation = 1,
                     .solution = "AQUFETP\n1 1005 201 5000 1e-3 0.1 1 /\n/\nAQUANCON\n1 1 1 1 1 1 1 I- /\n/",
                     .schedule = "TSTEP\n20 /"};
  const Readings results = TestRun(device(), deck.text(), strict_options(0.2)).finish();
  const double capacity = 1 / (1 / 2.5 + 1 / 5.0);
  EXPECT_NEAR(results.analytic_aquifers[0].total / (capacity * (1 - std::exp(-0.1 * 20 / capacity))), 1,
              0.005);
}

TEST_P(AquiferTest, CarterAndTracysFollowsVanEverdingenAndHurst) {
  // The tank is so large that its pressure stays 10 bar below the aquifer's.
  const double time_constant = 1e-3 * 0.2 * 1e-4 / bar * 1000 * 1000 / (100 * millidarcy);
  const RowDeck deck{
      .cells = 1,
      .length = 1e10,
      .compressibility = 1e-4,
      .water_saturation = 1,
      .solution = "AQUCT\n1 1005 210 100 0.2 1e-4 1000 10 360 1 1 /\n/\nAQUANCON\n1 1 1 1 1 1 1 J- /\n/",
      .schedule = "TSTEP\n" + std::to_string(100 * time_constant / day) + " /"};
  const Readings results = TestRun(device(), deck.text(), strict_options(time_constant / day)).finish();
  const double influx_constant = 2 * std::numbers::pi * 10 * 0.2 * 1e-4 * 1000 * 1000;
  EXPECT_NEAR(results.analytic_aquifers[0].total / (influx_constant * 10), 43.13,
              0.02 * 43.13);  // Their table I at 100.
}

FLUVIA_ON_EVERY_DEVICE(AquiferTest);

}  // namespace
}  // namespace fluvia::reservoir
