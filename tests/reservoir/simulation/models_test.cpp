#include <fmt/core.h>
#include <cmath>

#include "device/open_device.hpp"
#include "reservoir/simulation/decks.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {

namespace {

/// A grid of `nx` by 1 by `nz` cells, each `dx` by 10 by 10 m, of 100 mD and a porosity of 0.25.
std::string block(const std::string& runspec, int nx, int nz, double dx) {
  return fmt::format(
      "RUNSPEC\nDIMENS\n{0} 1 {1} /\nMETRIC\n{2}\nGRID\nEQUALS\nDX {3} /\nDY 10 /\nDZ 10 /\nPORO 0.25 "
      "/\nPERMX 100 /\nPERMY 100 /\nPERMZ 100 /\n/\n"
      "TOPS\n{0}*1000 /\n",
      nx, nz, runspec, dx);
}

void expect_conservation(TestRun& simulation) {
  simulation.finish();
  for (const double error : simulation.simulator.balance_errors()) EXPECT_NEAR(error, 0, 1e-7);
}

class ModelTest : public testing::DeviceTest {};

TEST_P(ModelTest, FrontsOfHeatAndTracerFollowOgataAndBanks) {
  // 10 m³ of water a day at 20 °C displace water at 80 °C, along 200 m, towards an open end.
  constexpr double dx = 2;
  constexpr double step = 4;
  const std::string deck = block("WATER\nTHERMAL\nTRACERS\n0 1 /", 100, 1, dx) +
                           "THCONR\n100*400 /\nHEATCR\n100*2000 /\nBCCON\n1 100 100 1 1 1 1 X /\n/\n"
                           "PROPS\nPVTW\n200 1 1e-9 1 0 /\nDENSITY\n800 1000 1 /\nSPECHEAT\n0 2 4 1\n100 2 4 "
                           "1 /\nTRACER\nDYE WAT /\n/\n"
                           "SOLUTION\nPRESSURE\n100*200 /\nRTEMP\n80 /\nSCHEDULE\nBCPROP\n1 FREE /\n/\n"
                           "WELSPECS\nI G 1 1 1* WATER /\n/\nCOMPDAT\nI 2* 1 1 OPEN 1* 100 /\n/\nWCONINJE\nI "
                           "WATER OPEN RATE 10 /\n/\n"
                           "WTEMP\nI 20 /\n/\nWTRACER\nI DYE 1 /\n/\nTSTEP\n300 /\n";
  TestRun simulation(device(), deck, strict_options(step));
  expect_conservation(simulation);
  const Readings results = simulation.simulator.results();
  EXPECT_NEAR(results.groups[0].solutes[0].injected_total, 3000, 1e-3);
  // Upwinding and implicit steps add the diffusivity (dx + v dt) v / 2.
  const auto front = [&](int cell, double speed, double diffusivity) {
    const double spread = 2 * std::sqrt(300 * (diffusivity + speed * (dx + speed * step) / 2));
    return 0.5 * std::erfc(((cell + 0.5) * dx - speed * 300) / spread);
  };
  const double capacity = 0.25 * 4000 + 0.75 * 2000;
  const std::vector<double> temperature = simulation.field(CellField::temperature);
  const std::vector<double> dye = results.tracer_values(0);
  for (int cell = 0; cell < 100; ++cell) {
    EXPECT_NEAR((353.15 - temperature[cell]) / 60, front(cell, 0.1 * 4000 / capacity, 400 / capacity), 0.025)
        << cell;
    EXPECT_NEAR(dye[cell], front(cell, 0.1 / 0.25, 0), 0.025) << cell;
  }
}

TEST_P(ModelTest, AGasFloodHasAnExactJacobianAndConservesEachComponent) {
  const std::string deck =
      block("WATER\nCOMPS\n3 /", 6, 2, 30) +
      "PROPS\nTCRIT\n190.6 369.8 617.7 /\nPCRIT\n46 42.5 21.1 /\nZCRIT\n0.29 0.28 0.25 /\nMW\n16 44 142 "
      "/\nACF\n0.011 0.152 0.49 /\n"
      "SSHIFT\n-0.15 -0.08 0.07 /\nBIC\n0 0.04 0 /\nZI\n0.3 0.2 0.5 /\nRTEMP\n90 /\nPVTW\n200 1 4e-5 0.4 0 "
      "/\nROCK\n200 5e-5 /\n"
      "SWOF\n0.1 0 1 0\n1 1 0 0 /\nSGOF\n0 0 1 0\n0.9 1 0 0 /\nSOLUTION\nEQUIL\n1000 150 1100 /\nSCHEDULE\n"
      "WELSPECS\nI G 1 1 1* GAS /\nP G 6 1 1* OIL /\n/\nCOMPDAT\n* 2* 1 2 OPEN 2* 0.2 /\n/\nWELLSTRE\nLEAN "
      "0.9 0.1 /\n/\n"
      "WCONINJE\nI GAS OPEN RATE 3000 1* 400 /\n/\nWINJGAS\nI STREAM LEAN /\n/\n";
  TestRun at_pressure(device(), deck + "WCONPROD\nP OPEN BHP 5* 140 /\n/\nTSTEP\n40 40 /\n");
  expect_exact_jacobian(at_pressure);
  TestRun at_rate(device(), deck + "WCONPROD\nP OPEN ORAT 15 4* 20 /\n/\nTSTEP\n60 /\n", strict_options());
  expect_conservation(at_rate);
  const Readings results = at_rate.simulator.results();
  EXPECT_NEAR(results.groups[0].produced.total.surface[oil], 900, 0.1);
  EXPECT_GT(at_rate.field(CellField::gas_saturation)[0], 0.2);
}

TEST_P(ModelTest, ColdRockTakesHeatWithTheRootOfTime) {
  // A cell that holds so much heat that it stays 50 K above the rock. The profile of Vinsome and Westerveld
  // takes 12/11 in place of the exact 2/√π.
  const std::string deck =
      block("WATER\nTHERMAL\nTRACERS\n0 1 /", 1, 1, 10) +
      "THCONR\n400 /\nHEATCR\n1e7 /\nROCKPROP\n1 30 200 2000 /\n/\nROCKCON\n1 6* K- /\n/\n"
      "PROPS\nPVTW\n200 1 1e-9 1 0 /\nDENSITY\n800 1000 1 /\nSPECHEAT\n0 2 4 1\n100 2 4 1 /\n"
      "TRACER\nDYE WAT /\n/\nSOLUTION\nPRESSURE\n200 /\nRTEMP\n80 /\nSCHEDULE\nTSTEP\n1000 /\n";
  TestRun simulation(device(), deck, strict_options(20));
  simulation.finish();
  const double lost = 12.0 / 11 * 100 * 50 * std::sqrt(200 * 2000 * 1000.0);
  EXPECT_NEAR(353.15 - simulation.field(CellField::temperature)[0], lost / (1e7 * 750),
              0.01 * lost / (1e7 * 750));
}

TEST_P(ModelTest, AConsistentFluxHasItsExactJacobian) {
  const std::string deck =
      block("WATER", 4, 3, 10) +
      "EQUALS\nPERMZX 40 /\n/\nPROPS\nPVTW\n200 1 4e-5 1 0 /\nDENSITY\n800 1000 1 /\n"
      "SOLUTION\nPRESSURE\n200 210 205 190 180 200 215 195 220 185 200 205 /\nSCHEDULE\nTSTEP\n1e-4 1e-4 /\n";
  TestRun run(device(), deck, strict_options());
  expect_exact_jacobian(run);
}

FLUVIA_ON_EVERY_DEVICE(ModelTest);

/// A section of warm brine, into whose corner a source puts some kg of gas a day for 200 days.
std::string storage_deck(const std::string& keyword, const std::string& rate) {
  return block("OIL\nGAS\nDISGAS\nVAPOIL\nTHERMAL\nDIFFUSE\n" + keyword, 5, 4, 10) +
         "THCONR\n20*200 /\nHEATCR\n20*2000 /\nDISPERC\n20*2 /\nMULTPV\n15*1 4*1 1e4 /\n"
         "PROPS\nSGOF\n0 0 1 0.1\n0.1 0 0.7 0.12\n0.9 1 0 2 /\nDIFFAWAT\n1e-2 /\nDIFFAGAS\n0.1 /\n"
         "SALINITY\n1 /\n"
         "SOLUTION\nEQUIL\n1000 150 2000 0 0 0 1 /\nRSVD\n0 0\n2000 0 /\nRTEMPVD\n1000 50\n1040 52 /\n"
         "SCHEDULE\nSOURCE\n1 1 4 GAS " +
         rate + " 1* 40 /\n/\nTSTEP\n100 100 /\n";
}

TEST(StoredGas, HydrogenIsConservedAndHardlyDissolves) {
  const auto cpu = device::open_device("cpu", 1);
  TestRun simulation(*cpu, storage_deck("H2STORE", "50"), strict_options());
  expect_conservation(simulation);
  const RegionResult field = simulation.simulator.results().field;
  EXPECT_NEAR(field.gas_density * (field.free[gas] + field.dissolved_gas), 1e4, 0.01);
  EXPECT_GT(field.dissolved_gas, 0);
  EXPECT_LT(field.dissolved_gas, 0.2 * field.free[gas]);
  // At 150 bar and 50 °C the ideal gas has 11.25 kg/m³, and hydrogen's compressibility factor is 1.085.
  // The closed section's pressure has risen by some bar.
  const double compression = simulation.field(CellField::pressure)[0] / 150e5;
  EXPECT_NEAR(field.gas_density * field.free[gas] / field.phase_volume[gas], 11.25 / 1.085 * compression,
              0.15);
}

TEST(StoredGas, HasAnExactJacobianAndConservesMassAndEnergy) {
  const auto cpu = device::open_device("cpu", 1);
  const std::string deck = storage_deck("CO2STORE", "3000");
  TestRun conserving(*cpu, deck, strict_options());
  expect_conservation(conserving);
  const RegionResult field = conserving.simulator.results().field;
  EXPECT_NEAR(field.gas_density * (field.free[gas] + field.dissolved_gas), 6e5, 0.1);
  EXPECT_GT(field.dissolved_gas, 0.05 * field.free[gas]);
  EXPECT_GT(conserving.field(CellField::gas_saturation)[0], 0.2);
  TestRun differentiated(*cpu, deck);
  expect_exact_jacobian(differentiated);
}

TEST(StoredGas, BrineMayBeCalledWaterOrOil) {
  const auto cpu = device::open_device("cpu", 1);
  const std::string as_oil = storage_deck("CO2STORE", "3000");
  std::string as_water = as_oil;
  for (const auto& [from, to] :
       std::map<std::string, std::string>{{"OIL\nGAS\nDISGAS\nVAPOIL", "WATER\nGAS\nDISGASW\nVAPWAT"},
                                          {"SGOF", "SGWFN"},
                                          {"2000 0 0 0 1 /", "0 0 /"}})
    as_water.replace(as_water.find(from), from.size(), to);
  TestRun oily(*cpu, as_oil, strict_options());
  TestRun watery(*cpu, as_water, strict_options());
  const RegionResult expected = oily.finish().field;
  const RegionResult found = watery.finish().field;
  EXPECT_NEAR(found.dissolved_gas / expected.dissolved_gas, 1, 1e-6);
  EXPECT_NEAR(found.free[water] / (expected.free[oil] + expected.vaporised_oil), 1, 1e-9);
  EXPECT_NEAR(watery.field(CellField::water_saturation)[0], oily.field(CellField::oil_saturation)[0], 1e-6);
  EXPECT_NEAR(watery.field(CellField::water_pressure)[0], oily.field(CellField::pressure)[0], 1);
  TestRun differentiated(*cpu, as_water);
  expect_exact_jacobian(differentiated);
}

TEST(StoredGas, IsTrappedUpToItsResidualSaturation) {
  const auto cpu = device::open_device("cpu", 1);
  TestRun simulation(*cpu, storage_deck("CO2STORE", "3000"));
  const RegionResult field = simulation.finish().field;
  const std::vector<double> saturation = simulation.field(CellField::gas_saturation);
  const std::vector<double> shrinkage = simulation.field(CellField::gas_shrinkage);
  const std::vector<double> volume = simulation.field(CellField::pore_volume);
  double trapped = 0;
  for (int cell = 0; cell < 20; ++cell)
    trapped += std::min(saturation[cell], 0.1) * shrinkage[cell] * volume[cell];
  EXPECT_NEAR(field.residual_gas / trapped, 1, 1e-9);
  EXPECT_LT(field.residual_gas, 0.9 * field.free[gas]);
}

TEST(StoredGas, ARunStopsWhereBrineWouldBoil) {
  const auto cpu = device::open_device("cpu", 1);
  std::string deck = storage_deck("CO2STORE", "1");
  // Water boils at 86 bar at 300 °C.
  deck.replace(deck.find("1000 50\n1040 52"), 15, "1000 300\n1040 300");
  deck.replace(deck.find("1000 150"), 8, "1000 70");
  TestRun simulation(*cpu, deck);
  EXPECT_TRUE(testing::fails_with([&] { simulation.finish(); }, {"cell (1, 1, 1)", "boils below 8"}));
}

TEST(PolymerFlood, EndsAtThePressureDropOfTheSolution) {
  const auto cpu = device::open_device("cpu", 1);
  const std::string deck =
      block("OIL\nWATER\nPOLYMER", 5, 1, 10) +
      "PROPS\nSWOF\n0 0 1 0\n1 1 0 0 /\nPVTW\n200 1 1e-7 1 0 /\nPVCDO\n200 1 1e-7 2 0 /\nDENSITY\n800 1000 1 "
      "/\n"
      "PLYVISC\n0 1\n2 9 /\nPLYROCK\n0.1 1.5 2000 2 4e-5 /\nPLYADS\n0 0\n2 4e-5 /\nPLMIXPAR\n0.7 "
      "/\nPLYMAX\n2 0 /\n"
      "PLYSHLOG\n2 /\n1e-3 1\n0.1 0.5\n100 0.5 /\nSOLUTION\nPRESSURE\n5*200 /\nSWAT\n5*1 /\nSCHEDULE\n"
      "WELSPECS\nI G 1 1 1* WATER /\nP G 5 1 1* WATER /\n/\nCOMPDAT\n* 2* 1 1 OPEN 1* 100 /\n/\n"
      "WCONINJE\nI WATER OPEN RATE 50 /\n/\nWCONPROD\nP OPEN BHP 5* 200 /\n/\nWPOLYMER\nI 2 /\n/\nTSTEP\n500 "
      "/\n";
  TestRun simulation(*cpu, deck, strict_options(10));
  expect_conservation(simulation);
  // Darcy's law, with 9 times the viscosity, half of that for shear, and the residual resistance of 1.5.
  const std::vector<double> pressure = simulation.field(CellField::pressure);
  EXPECT_NEAR((pressure[1] - pressure[2]) / (50 / day / 100 * 1e-3 * 9 * 0.5 * 1.5 * 10 / (100 * millidarcy)),
              1, 1e-4);
  const Solute polymer = simulation.simulator.results().groups[0].solutes[0];
  EXPECT_NEAR(polymer.injected_total - polymer.produced_total, 1250 * 0.9 * 2 + 3750 * 2000 * 4e-5, 0.5);
}

}  // namespace

}  // namespace fluvia::reservoir
