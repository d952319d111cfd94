#include "reservoir/state/property_graph.hpp"

#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

std::string describe(const std::vector<Property>& properties) {
  return PropertyGraph(case_of(RowDeck{.schedule = "TSTEP\n1 /"}.text()), properties).describe();
}

TEST(PropertyGraph, PutsEachPropertyAfterItsInputs) {
  const std::string text =
      describe({{"oil_viscosity", "oil_viscosity * thickening"}, {"thickening", "1 + water_density / 1000"}});
  const auto line = [&](const std::string& start) { return text.find("\n" + start + " <-"); };
  EXPECT_LT(line("water_density, oil_density"), line("thickening"));
  EXPECT_LT(line("thickening"), line("oil_viscosity"));
  EXPECT_LT(line("oil_viscosity"), line("water_mobility, oil_mobility"));
  EXPECT_NE(line("water_mobility, oil_mobility"), std::string::npos);
}

TEST(PropertyGraph, NamesEachFault) {
  const auto fails = [](const std::vector<Property>& properties, const std::string& message) {
    return testing::fails_with([&] { describe(properties); }, {message});
  };
  EXPECT_TRUE(fails({{"oil_viscosity", "1 / oil_mobility"}}, "depends on itself"));
  EXPECT_TRUE(fails({{"oil_viscosty", "1e-3"}}, "did you mean \"oil_viscosity\""));
  EXPECT_TRUE(fails({{"oil_viscosity", "gas_density"}}, "gas_density"));
  EXPECT_TRUE(fails({{"water_saturation", "0.5"}}, "cannot be replaced"));
  EXPECT_TRUE(fails({{"oil_viscosity", Corey{}}}, "a curve can only define"));
  EXPECT_TRUE(fails({{"oil_relative_permeability", Let{.residual = 0.9, .full = 0.5}}}, "residual < full"));
}

}  // namespace
}  // namespace fluvia::reservoir
