#include <cmath>

#include "reservoir/deck/tables.hpp"
#include "sample_deck.hpp"

namespace fluvia::testing {
namespace {

using namespace reservoir;

SampleDeck with_live_oil() {
  SampleDeck deck;
  deck.runspec += "GAS\nDISGAS\nFIELD\n";
  deck.fluids +=
      "PVTO\n 0.1 500 1.1 2 /\n 1 3000 1.5 1\n 5000 1.4 1.1 /\n/\nPVDG\n 500 6 0.01\n 5000 0.7 0.03 /\n";
  deck.curves += "SGOF\n 0 0 1 0\n 0.3 0.2 0.1 1\n 0.8 1 0 2 /\n";
  return deck;
}

TEST(DeckProperties, BothFamiliesOfTablesGiveTheSameCurves) {
  SampleDeck deck = with_live_oil();
  const SaturationRegion first = deck.read().properties.saturation[0];
  deck.curves =
      "SWFN\n 0.2 0 0.5\n 0.3 0 0.45\n 0.7 0.4 0.25\n 1 1 0.1 /\nSGFN\n 0 0 0\n 0.3 0.2 1\n 0.8 1 2 /\n"
      "SOF3\n 0 0 0\n 0.3 0 1*\n 0.5 1* 0.1\n 0.7 0.7 1*\n 0.8 1 1 /\n";
  const SaturationRegion second = deck.read().properties.saturation[0];
  using Region = SaturationRegion;
  for (const auto curve : {&Region::water, &Region::gas, &Region::oil_in_water, &Region::oil_in_gas,
                           &Region::water_capillary_pressure, &Region::gas_capillary_pressure}) {
    for (double s = 0; s <= 1; s += 0.05)
      EXPECT_NEAR(value_at(first.*curve, s), value_at(second.*curve, s), 1e-9);
  }
}

TEST(DeckProperties, FieldUnitsOfGasAreThousandsOfCubicFeet) {
  const PvtRegion fluids = with_live_oil().read().properties.pvt[0];
  EXPECT_NEAR(fluids.live_oil[1].key, 178.1076, 1e-4);
  EXPECT_NEAR(fluids.live_oil[1].rows.x[1], 34473786, 1);
  EXPECT_NEAR(fluids.dry_gas.volume_factor[0], 6 * 5.614583e-3, 1e-8);
}

TEST(DeckProperties, AnEmptyTableRepeatsTheOneBefore) {
  SampleDeck deck;
  deck.runspec += "TABDIMS\n 2 /\n";
  EXPECT_TRUE(deck.is_refused({"SWOF has data for 1 of 2 regions"}));
  deck.curves += "/\n";
  deck.regions = "SATNUM\n 3*1 3*2 /\n";
  EXPECT_EQ(deck.read().properties.saturation[1].water.y, (std::vector<double>{0, 0, 0.4, 1}));
  deck.regions = "SATNUM\n 3*1 3*3 /\n";
  EXPECT_TRUE(deck.is_refused({"SATNUM is 3 in cell (2, 1, 2)"}));
}

TEST(DeckProperties, OperationsOnEndPointsStartFromTheTables) {
  SampleDeck deck;
  deck.curves += "ADD\n SWCR 0.05 /\n/\nCOPY\n SOWCR ISOWCR /\n/\nEQUALS\n PCW 2 1 1 1 1 1 1 /\n/\n";
  EXPECT_TRUE(deck.is_refused({"ENDSCALE"}));
  deck.runspec += "ENDSCALE\n/\n";
  const EndPointScaling scaling = *deck.read().properties.scaling;
  EXPECT_DOUBLE_EQ(scaling.drainage[swcr][3], 0.35);
  EXPECT_DOUBLE_EQ(scaling.imbibition[sowcr][3], 0.3);
  EXPECT_DOUBLE_EQ(scaling.drainage[pcw][0], 2e5);
  EXPECT_TRUE(std::isnan(scaling.drainage[pcw][1]));
}

TEST(DeckProperties, TheLeverettFunctionScalesCapillaryPressure) {
  SampleDeck deck;
  deck.grid += "JFUNC\n WATER 30 /\n";
  // The constant gives bars from dyn/cm and mD.
  EXPECT_NEAR(deck.read().properties.scaling->drainage[pcw][0] / 1e5,
              0.5 * 0.318316 * 30 * std::sqrt(0.25 / 125), 1e-6);
}

TEST(DeckProperties, AnExplicitStateMayLeaveOutOneSaturation) {
  SampleDeck deck;
  deck.solution = "PRESSURE\n 6*150 /\nSOIL\n 6*0.75 /\n";
  const InitialState state = deck.read().initial;
  EXPECT_EQ(state.pressure[5], 150e5);
  EXPECT_EQ(state.water_saturation[5], 0.25);
}

TEST(DeckProperties, LetCurvesFollowTheirFormula) {
  SampleDeck deck;
  deck.curves = "SWOFLET\n 0.1 0.2 2 3 1 0.8   0 0.2 1 1 1 1 /\n";
  const SaturationRegion curves = deck.read().properties.saturation[0];
  EXPECT_NEAR(value_at(curves.water, 0.5), 0.8 * 0.25 / (0.25 + 3 * 0.5), 1e-12);
  EXPECT_NEAR(value_at(curves.oil_in_water, 0.35), 0.25, 1e-12);
}

TEST(DeckProperties, CarterTracyHasThePublishedConstants) {
  SampleDeck deck;
  deck.solution += "AQUCT\n 1 1000 1* 100 0.2 1E-4 500 20 90 /\n/\nAQUANCON\n 1 1 2 1 1 1 3 I+ /\n/\n";
  const AnalyticAquifer aquifer = deck.read().analytic_aquifers.at(0);
  EXPECT_NEAR(aquifer.capacity * 1e5, 6.283185 * 20 * 0.25 * 0.2 * 1e-4 * 500 * 500, 1e-4);
  EXPECT_NEAR(aquifer.time_constant_per_viscosity * 1e-3 / 86400,
              0.2 * 1e-4 * 500 * 500 / (darcy_constant * 100), 1e-4);
  ASSERT_EQ(aquifer.contacts.size(), 3);
  EXPECT_DOUBLE_EQ(aquifer.contacts[0].share, 1.0 / 3);
  // The values of van Everdingen and Hurst (1949), and the logarithmic limit.
  EXPECT_NEAR(value_at(aquifer.influence, 0.01), 0.108, 0.005);
  EXPECT_NEAR(value_at(aquifer.influence, 1), 0.802, 1e-3);
  EXPECT_NEAR(value_at(aquifer.influence, 10), 1.651, 1e-3);
  EXPECT_NEAR(value_at(aquifer.influence, 1e6), (std::log(1e6) + 0.80907) / 2, 1e-3);
}

}  // namespace
}  // namespace fluvia::testing
