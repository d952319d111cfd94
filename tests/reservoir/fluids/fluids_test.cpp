#include "reservoir/discretise/fluids/brine_and_gas.hpp"
#include "reservoir/discretise/fluids/correlations.hpp"
#include "reservoir/discretise/fluids/hydrocarbons.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {

namespace {

/// Density, viscosity, and enthalpy above that at 20 °C and 1.1 bar, from CoolProp.
struct Published {
  double temperature, pressure, density, viscosity, enthalpy;
};

void expect_fluid(bool hydrogen, StorageTables::Column first, double viscosity_tolerance,
                  const std::vector<Published>& rows) {
  const BrineAndGas fluids(hydrogen, 0);
  const double base = fluids.along(293.15, {1.1e5})[0][first + 2];
  for (const Published& row : rows) {
    const BrineAndGas::Row found = fluids.along(row.temperature, {row.pressure})[0];
    EXPECT_NEAR(found[first] / row.density, 1, 2e-4) << row.temperature;
    EXPECT_NEAR(found[first + 1] / row.viscosity, 1, viscosity_tolerance) << row.temperature;
    EXPECT_NEAR(found[first + 2] - base, row.enthalpy, 100) << row.temperature;
  }
}

TEST(PureFluids, MatchCoolProp) {
  // CoolProp has a later correlation for the viscosity of CO2; each claims 2 to 3%.
  expect_fluid(false, StorageTables::gas_density, 0.04,
               {{293.15, 1.1e5, 1.99774, 1.46755e-05, 0},
                {323.15, 2e7, 784.292, 6.94509e-05, -201381},
                {283.15, 3e7, 1020.14, 1.31284e-4, -288801},
                {373.15, 1e7, 188.564, 2.19193e-05, 2623.47}});
  expect_fluid(false, StorageTables::brine_density, 1e-4,
               {{293.15, 1.1e5, 998.211, 1.00159e-3, 0},
                {323.15, 2e7, 996.532, 5.50644e-4, 142497},
                {283.15, 3e7, 1013.54, 1.28304e-3, -13223.8},
                {373.15, 1e7, 962.934, 2.84248e-4, 342601}});
  expect_fluid(true, StorageTables::gas_density, 1e-3,
               {{293.15, 1.1e5, 0.090918, 8.79682e-06, 0},
                {323.15, 2e7, 13.4527, 9.70615e-06, 541441},
                {283.15, 3e7, 21.4741, 9.29493e-06, 13470.5},
                {373.15, 1e7, 6.18384, 1.04638e-05, 1.21182e+06}});
}

TEST(PureFluids, CarbonDioxideCondensesAtItsVapourPressure) {
  const Isotherm at_20_degrees(carbon_dioxide(), 293.15);  // 57.29 bar, between 194 and 773 kg/m³.
  EXPECT_NEAR(at_20_degrees.at(57.2e5).density, 194, 2);
  EXPECT_NEAR(at_20_degrees.at(57.4e5).density, 773, 2);
}

TEST(Solubilities, MatchMeasurements) {
  // Henry's constants at 25 °C: 0.033 and 0.00078 mol/(kg bar).
  EXPECT_NEAR(carbon_dioxide_solubility(298.15, 1.032e5, 0).molality, 0.033, 0.002);
  EXPECT_NEAR(hydrogen_solubility(298.15, 1.032e5, 1.032e5, 0).molality, 7.8e-4, 2e-5);
  // Wiebe and Gaddy at 50 °C and 200 atm: 2.3% by moles.
  const Solubility deep = carbon_dioxide_solubility(323.15, 202.7e5, 0);
  EXPECT_NEAR(deep.molality / (deep.molality + 55.508), 0.023, 0.001);
  EXPECT_NEAR(carbon_dioxide_solubility(323.15, 202.7e5, 1).molality / deep.molality, 0.81, 0.04);
}

TEST(Solubilities, OfCarbonDioxideHoldTo300Degrees) {
  // Another model, that of Duan and Sun (2003) with the fugacity of Span and Wagner. Each claims 7%.
  for (const auto& [celsius, bars, molality] : std::vector<std::array<double, 3>>{
           {120, 300, 1.321}, {150, 300, 1.439}, {180, 400, 1.942}, {220, 300, 2.051}, {260, 300, 2.593}}) {
    EXPECT_NEAR(carbon_dioxide_solubility(celsius + 273.15, bars * 1e5, 0).molality / molality, 1, 0.14)
        << celsius;
  }
  for (double kelvin = 365; kelvin < 574; ++kelvin) {
    EXPECT_NEAR(carbon_dioxide_solubility(kelvin + 1, 300e5, 2).molality /
                    carbon_dioxide_solubility(kelvin, 300e5, 2).molality,
                1, 0.01);
  }
}

TEST(Flash, MatchesTheThermoLibraryUpToTheCriticalPoint) {
  struct Expected {
    bool soave;
    Hydrocarbons::Moles feed;
    double pressure, vapour_fraction, methane_in_liquid, methane_in_vapour, vapour_volume;
  };
  for (const Expected& expected :
       std::vector<Expected>{{false, {0.5, 0.2, 0.3}, 8e6, 0.45435, 0.231744, 0.822161, 348.678e-6},
                             {false, {0.8, 0.08, 0.12}, 27e6, 0.601546, 0.672519, 0.884441, 105.4274e-6},
                             {false, {0.8, 0.08, 0.12}, 31e6, 0.398101, 0.773447, 0.840146, 95.1948e-6},
                             {true, {0.8, 0.08, 0.12}, 31e6, 0.441977, 0.743912, 0.870814, 102.7286e-6}}) {
    const double a = expected.soave ? 0.42748023 : 0.45723553;
    const double b = expected.soave ? 0.08664035 : 0.07779607;
    const Composition mixture{.equation = expected.soave ? Composition::Equation::soave_redlich_kwong
                                                         : Composition::Equation::peng_robinson,
                              .components = {{190.6, 4.6e6, 1e-4, 0.016, 0.011, a, b},
                                             {369.8, 4.25e6, 2e-4, 0.044, 0.152, a, b},
                                             {617.7, 2.11e6, 6e-4, 0.142, 0.49, a, b}},
                              .interaction = {0, 0, 0.04, 0, 0, 0, 0.04, 0, 0},
                              .temperature = 380};
    const Hydrocarbons hydrocarbons(mixture);
    const Hydrocarbons::State state = hydrocarbons.in_reservoir(expected.pressure, expected.feed);
    EXPECT_NEAR(state.vapour_fraction, expected.vapour_fraction, 1e-4) << expected.pressure;
    EXPECT_NEAR(state.liquid[0], expected.methane_in_liquid, 1e-5);
    EXPECT_NEAR(state.vapour[0], expected.methane_in_vapour, 1e-5);
    EXPECT_NEAR(state.vapour_volume / expected.vapour_volume, 1, 1e-5);
    const Hydrocarbons::State squeezed = hydrocarbons.in_reservoir(40e6, expected.feed);
    EXPECT_EQ(squeezed.liquid, squeezed.vapour);
  }
}

TEST(Flash, FollowsTheLeverRuleWithTablesOfKValues) {
  // Both ratios fall as 1 / p, so at 100 bar they are 2.5 and 0.25, and the liquid is a third methane.
  const Composition mixture{.components = {{190.6, 4.6e6, 1e-4, 0.016, 0.011, 0.45723553, 0.07779607},
                                           {617.7, 2.11e6, 6e-4, 0.142, 0.49, 0.45723553, 0.07779607}},
                            .interaction = {0, 0, 0, 0},
                            .temperature = 380};
  Composition tabulated = mixture;
  tabulated.k_values = {{{5e6, 25e6}, {5, 1}}, {{5e6, 25e6}, {0.5, 0.1}}};
  const Hydrocarbons::State state = Hydrocarbons(tabulated).in_reservoir(1e7, {0.6, 0.4});
  EXPECT_NEAR(state.liquid[0], 1.0 / 3, 1e-9);
  EXPECT_NEAR(state.vapour[0], 2.5 / 3, 1e-9);
  EXPECT_NEAR(state.vapour_fraction, (0.6 - 1.0 / 3) / 0.5, 1e-9);
}

}  // namespace

}  // namespace fluvia::reservoir
