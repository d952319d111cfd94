#include "reservoir/discretise/case_features.hpp"
#include "reservoir/discretise/fluid_tables.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

TEST(Extrapolation, GasIsIdealBelowItsTable) {
  Case model = case_of(layered_deck("TSTEP\n1 /"));
  for (const bool wet : {true, false}) {
    model.vaporised_oil = wet;
    model.properties.pvt[0].dry_gas = {{40 * bar, 120 * bar}, {0.03, 0.009}, {1.3e-5, 1.6e-5}};
    ArrayStore store;
    const Features features = features_of(model);
    const FluidTables tables = pack_fluids(model, features, store);
    const auto thin = Fluid<int>{tables, features, 0}.at<gas>(2 * bar, 1e-5);
    EXPECT_NEAR(1 / thin.shrinkage, 0.03 * 40 / 2, 1e-6);
    EXPECT_NEAR(thin.viscosity, 1.3e-5, 1e-11);
  }
}

TEST(Extrapolation, FluidsStayPhysicalFarAboveTheirTables) {
  Case model = case_of(layered_deck("TSTEP\n1 /"));
  // In a straight line, 1 / (B mu) of each would reach zero before 2000 bar.
  model.properties.pvt[0].dead_oil = {{100 * bar, 300 * bar}, {1.2, 1.17}, {1e-3, 1.4e-3}};
  model.properties.pvt[0].dry_gas = {{200 * bar, 400 * bar}, {0.005, 0.004}, {2e-5, 3e-5}};
  for (const bool live : {true, false}) {
    model.dissolved_gas = model.vaporised_oil = live;
    ArrayStore store;
    const Features features = features_of(model);
    const FluidTables tables = pack_fluids(model, features, store);
    const Fluid<int> fluid{tables, features, 0};
    for (double pressure = 500 * bar; pressure < 7000 * bar; pressure *= 1.3) {
      for (const auto& [shrinkage, viscosity] :
           {fluid.at<oil>(pressure, 20.0), fluid.at<oil>(pressure, fluid.saturated_dissolved_gas(pressure)),
            fluid.at<gas>(pressure, 0.0)}) {
        EXPECT_GT(shrinkage, 0.1) << live << pressure;
        EXPECT_GT(viscosity, 0) << live << pressure;
        EXPECT_LT(viscosity, 0.1) << live << pressure;
      }
    }
  }
}

}  // namespace
}  // namespace fluvia::reservoir
