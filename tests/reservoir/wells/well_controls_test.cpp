
#include "device/open_device.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

/// Wells A, B and C in three cells so large that they stay at 200 bar. With oil of 2 cP alone, the wells give
/// 1, 2 and 3 m³/day for each bar. A and B belong to the group NEAR.
Readings run_wells(const std::string& controls, double water_saturation = 0, int reports = 1) {
  static const auto cpu = device::open_device("cpu", 1);
  const RowDeck deck{.cells = 3,
                     .length = 3e12,
                     .compressibility = 1e-3,
                     .water_saturation = water_saturation,
                     .schedule =
                         "WELSPECS\nA NEAR 1 1 1* OIL /\nB NEAR 2 1 1* OIL /\nC FAR 3 1 1* OIL /\n/\n"
                         "COMPDAT\nA 2* 1 1 OPEN 1* 2 /\nB 2* 1 1 OPEN 1* 4 /\nC 2* 1 1 OPEN 1* 6 /\n/\n"
                         "WCONPROD\n* OPEN BHP 5* 100 /\n/\n" +
                         controls + "\nTSTEP\n" + std::to_string(reports) + "*1 /"};
  return TestRun(*cpu, deck.text()).finish();
}

void expect_oil_rates(const Readings& results, const std::array<double, 3>& rates) {
  for (int w = 0; w < 3; ++w)
    EXPECT_NEAR(results.wells[w].produced.rate.surface[oil] * day, rates[w], 1e-3) << "well " << w;
}

TEST(WellControls, TheTightestLimitHolds) {
  const Readings results = run_wells(
      "WCONPROD\nA OPEN ORAT 500 4* 100 /\nB OPEN BHP 50 4* 100 /\nC OPEN ORAT 90 2* 60 1* 100 /\n/");
  expect_oil_rates(results, {100, 50, 60});
  EXPECT_EQ(results.wells[0].control, bottom_hole_pressure);
  EXPECT_EQ(results.wells[1].control, oil_rate);
  EXPECT_EQ(results.wells[2].control, liquid_rate);
  EXPECT_NEAR(results.wells[1].bottom_hole_pressure, 175 * bar, 100);
}

TEST(WellControls, WeltargReplacesAnObservedVoidage) {
  const std::string history = "WCONHIST\nA OPEN RESV 30 /\n/\n";
  expect_oil_rates(run_wells(history), {30, 200, 300});
  expect_oil_rates(run_wells(history + "WELTARG\nA RESV 20 /\n/"), {20, 200, 300});
}

TEST(WellControls, EfficiencyScalesTotalsAndNotRates) {
  const Readings results = run_wells("WEFAC\nA 0.5 /\n/\nGEFAC\nNEAR 0.8 /\n/");
  expect_oil_rates(results, {100, 200, 300});
  EXPECT_NEAR(results.wells[0].produced.total.surface[oil], 40, 1e-3);
  EXPECT_NEAR(results.groups[0].produced.rate.surface[oil] * day, 40 + 160 + 300, 1e-3);
}

TEST(WellControls, AProducerNeverInjects) {
  const Readings results = run_wells("WCONPROD\nA OPEN BHP 5* 250 /\nB OPEN ORAT 0 4* 100 /\n/");
  expect_oil_rates(results, {0, 0, 300});
}

TEST(GroupControls, ATargetIsSharedByPotential) {
  expect_oil_rates(run_wells("GCONPROD\nFIELD ORAT 300 /\n/"), {50, 100, 150});
}

TEST(GroupControls, WhatOneWellCannotGiveGoesToTheOthers) {
  expect_oil_rates(run_wells("WELTARG\nC ORAT 60 /\n/\nGCONPROD\nFIELD ORAT 300 /\n/"), {80, 160, 60});
}

TEST(GroupControls, GuideRatesAndNestedTargetsHoldTogether) {
  expect_oil_rates(run_wells("WGRUPCON\n* YES 1 OIL /\n/\nGCONPROD\nFIELD ORAT 300 /\nNEAR ORAT 90 /\n/"),
                   {45, 45, 210});
  expect_oil_rates(run_wells("GCONPROD\nFIELD ORAT 200 /\nNEAR FLD 6* 3 OIL /\nFAR FLD 6* 1 OIL /\n/"),
                   {50, 100, 50});
  expect_oil_rates(run_wells("WGRUPCON\nA NO /\n/\nGCONPROD\nFIELD ORAT 300 /\n/"), {100, 80, 120});
}

TEST(GroupControls, InjectionReplacesVoidageOrReturnsWhatIsProduced) {
  const std::string injector = "WCONINJE\nC WATER OPEN GRUP 2* 1000 /\n/\n";
  const auto injected = [](const Readings& results) {
    return results.wells[2].injected.rate.surface[water] * day;
  };
  // Half and half, A and B give 150 m³/day of oil and 300 of water.
  EXPECT_NEAR(injected(run_wells(injector + "GCONINJE\nFIELD WATER VREP 3* 0.8 /\n/", 0.5)), 360, 1e-2);
  EXPECT_NEAR(injected(run_wells(injector + "GCONINJE\nFIELD WATER REIN 2* 0.5 /\n/", 0.5)), 150, 1e-2);
  EXPECT_NEAR(injected(run_wells(injector + "GCONINJE\nFIELD WATER REIN 70 1* 0.5 /\n/", 0.5)), 70, 1e-2);
}

TEST(EconomicLimits, CloseWellsThatBreakThemAtOnce) {
  const Readings results = run_wells("WECON\nA 60 /\nB 2* 0.6 2* WELL /\nC 100 1* 0.7 2* WELL /\n/", 0.5, 3);
  expect_oil_rates(results, {0, 0, 150});
  EXPECT_EQ(results.wells[0].status, WellStatus::shut);
  EXPECT_EQ(results.wells[0].bottom_hole_pressure, 0);
  EXPECT_NEAR(results.wells[1].produced.total.surface[oil], 0, 0.1);
}

TEST(EconomicLimits, AGroupBelowItsLeastRateClosesItsWells) {
  expect_oil_rates(run_wells("GECON\nNEAR 301 /\n/", 0, 2), {0, 0, 300});
}

TEST(EconomicLimits, ATestReopensOnlyAWellThatPasses) {
  const std::string closing = "WECON\nA 150 /\nB 250 /\n/\nWTEST\n* 2 E /\n/\nTSTEP\n1 /\nWECON\nA 50 /\n/";
  expect_oil_rates(run_wells(closing, 0, 1), {0, 0, 300});
  const Readings later = run_wells(closing, 0, 3);
  expect_oil_rates(later, {100, 0, 300});
  EXPECT_NEAR(later.wells[1].produced.total.surface[oil], 0, 0.1);
}

}  // namespace
}  // namespace fluvia::reservoir
