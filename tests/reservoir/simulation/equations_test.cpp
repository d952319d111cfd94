#include "base/files.hpp"
#include "reservoir/simulation/decks.hpp"
#include "run/checkpoint.hpp"
#include "support/support.hpp"

namespace fluvia::reservoir {
namespace {

class EquationsTest : public testing::DeviceTest {};

TEST_P(EquationsTest, TheJacobianMatchesFiniteDifferences) {
  TestRun simulation(device(), layered_deck(layered_wells() + "TSTEP\n20 20 /"));
  expect_exact_jacobian(simulation);
}

TEST_P(EquationsTest, ACapillaryColumnBehindAThresholdStaysAtRest) {
  TestRun simulation(device(), layered_deck(layered_wells() + "WELOPEN\n* SHUT /\n/\nTSTEP\n1000 /"),
                     strict_options());
  const std::vector<double> pressure = simulation.field(CellField::pressure);
  const std::vector<double> water_saturation = simulation.field(CellField::water_saturation);
  const std::vector<double> gas_saturation = simulation.field(CellField::gas_saturation);
  EXPECT_GT(gas_saturation[0], 0.5);
  EXPECT_GT(water_saturation[24], water_saturation[18] + 0.1);
  EXPECT_EQ(water_saturation[30], 1);
  EXPECT_NEAR(pressure[14] - pressure[13], 3 * bar, 0.02 * bar);
  simulation.finish();
  const std::vector<double> later_pressure = simulation.field(CellField::pressure);
  const std::vector<double> later_water = simulation.field(CellField::water_saturation);
  for (int cell = 0; cell < 36; ++cell) {
    EXPECT_NEAR(later_pressure[cell], pressure[cell], 1e-3 * bar) << cell;
    EXPECT_NEAR(later_water[cell], water_saturation[cell], 1e-4) << cell;
  }
}

TEST_P(EquationsTest, EveryComponentIsConserved) {
  SimulatorOptions options = strict_options();
  options.newton.linear.preconditioning = linalg::Preconditioning::cpr;
  TestRun simulation(device(), layered_deck(layered_wells() + "TSTEP\n60 /"), options);
  const Readings results = simulation.finish();
  EXPECT_GT(results.groups[0].produced.total.surface[oil], 0.02 * results.initial_field.free[oil]);
  for (const double error : simulation.simulator.balance_errors()) EXPECT_NEAR(error, 0, 1e-8);
  EXPECT_EQ(results.wells[0].control, tubing_head_pressure);
  EXPECT_NEAR(results.wells[0].tubing_head_pressure, 35 * bar, 1);
}

TEST_P(EquationsTest, ACheckpointHoldsAllThatCellsAndWellsRemember) {
  SimulatorOptions options;
  options.newton.linear.preconditioning = linalg::Preconditioning::cpr;
  const std::string deck =
      layered_deck(layered_wells() + "TSTEP\n40 /\nWELOPEN\nI SHUT /\n/\nTSTEP\n10 50 /");
  const TemporaryFolder folder;
  TestRun unbroken(device(), deck, options);
  unbroken.next_report();
  unbroken.next_report();
  run::write_checkpoint(folder.path() / "state.h5", unbroken.state, 0);
  unbroken.finish();

  TestRun resumed(device(), deck, options);
  run::read_checkpoint(folder.path() / "state.h5", resumed.state, 0);
  resumed.simulator.take_up_state();
  EXPECT_EQ(resumed.simulator.time(), 50 * day);
  resumed.finish();
  for (const CellField field :
       {CellField::pressure, CellField::dissolved_gas, CellField::gas_relative_permeability}) {
    EXPECT_EQ(resumed.field(field), unbroken.field(field));
  }
}

TEST_P(EquationsTest, NewtonsMethodNeitherAllocatesNorMovesArrays) {
  SimulatorOptions options;
  options.newton.linear.preconditioning = linalg::Preconditioning::cpr;
  const RowDeck deck{.cells = 2000,
                     .length = 2000,
                     .compressibility = 1e-4,
                     .schedule =
                         "WELSPECS\nI G 1 1 1* WATER /\n/\nCOMPDAT\nI 2* 1 1 OPEN 1* 100 /\n/\n"
                         "WCONINJE\nI WATER OPEN RATE 5 /\n/\nTSTEP\n1 1 /"};
  TestRun simulation(device(), deck.text(), options);
  Simulator& simulator = simulation.simulator;
  simulation.next_report();
  simulator.begin_step();
  simulator.set_step_length(day);
  const device::Counters before = device().counters();
  const long long linear_before = simulator.newton().linear_iterations();
  const NewtonResult result = simulator.newton().solve({}, 0, [](const Imbalance&) { return BookEntry(); });
  ASSERT_TRUE(result.converged);
  const device::Counters& after = device().counters();
  EXPECT_EQ(after.allocations, before.allocations);
  EXPECT_EQ(after.bytes_uploaded, before.bytes_uploaded);
  const long long linear = simulator.newton().linear_iterations() - linear_before;
  EXPECT_LT(after.bytes_downloaded - before.bytes_downloaded, 384 * (result.iterations + 1 + linear));
}

FLUVIA_ON_EVERY_DEVICE(EquationsTest);

}  // namespace
}  // namespace fluvia::reservoir
