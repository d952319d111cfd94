#include <algorithm>

#include "flood/cases.hpp"
#include "support/support.hpp"

namespace fluvia::flood {
namespace {

using Interpolation = TimeSeries::Interpolation;

class Flood : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(Flood);

double rough(double x, double y) {
  return 50 + std::sin(1.7 * x) * std::cos(2.3 * y) + 0.3 * (int(x + y) % 3);
}

/// Several tiles of rough, sloping ground with a hole, under every kind of forcing.
Case catchment(Cells kind) {
  Case model = rectangle(
      kind, kind == Cells::raster ? 60 : 20, kind == Cells::raster ? 26 : 12, {60, 30},
      [](double x, double y) { return std::hypot(x - 40, y - 15) < 3 ? NAN : 0.2 * rough(x, y) - 0.02 * x; });
  model.manning = field(model, [](double x, double) { return 0.02 + 0.0005 * x; });
  model.depth = field(model, [](double x, double y) { return std::hypot(x - 20, y - 20) < 5 ? 1 : 0; });
  model.solutes = {{"even", {3}, 0.2}, {"decaying", {1}, 0, 0.01}, {"mixed", {2}, 0.1}};
  model.boundaries = {side(model, 0, BoundaryKind::discharge, 2), side(model, 1, BoundaryKind::outflow),
                      side(model, 3, BoundaryKind::level, {{0, 5, 10}, {9, 9.8, 8}, Interpolation::linear})};
  for (Boundary& boundary : model.boundaries) boundary.concentrations = {3, 0, 5};
  model.inflows = {
      {model.terrain.cells_within({30, 8}, 3), {{0, 4}, {0, 3}, Interpolation::linear}, {3, 7, 4}},
      {model.terrain.cells_within({31, 8}, 3), 0.5, {3, 0, 2}}};
  model.rain = {{{0, 3, 6}, {0, 1e-3, 0}, Interpolation::step}, {}, {3, 1, 2.5}};
  model.infiltration = {InfiltrationLaw::horton, {{0, {1e-4, 1e-3, 0.1}}}, field(model, [](double, double y) {
                          return y < 15 ? 0 : 1;
                        })};
  return model;
}

TEST_P(Flood, ALakeOverRoughPartlyDryGroundStaysAtRest) {
  for (const Cells kind : both_kinds) {
    Case model = rectangle(kind, 62, 26, {31, 20}, rough);
    model.manning = {0.03};
    model.depth = field(model, [](double x, double y) { return std::max(50.4 - rough(x, y), 0.0); });
    model.boundaries = {side(model, 1, BoundaryKind::level, 50.4)};
    ASSERT_GT(std::ranges::count(model.depth.values, 0.0), model.terrain.cells() / 4);
    TestRun lake(model, device());
    lake.until(3);
    EXPECT_LT(lake.error(lake[Quantity::depth],
                         [](double x, double y) { return std::max(50.4 - rough(x, y), 0.0); }),
              1e-12);
    EXPECT_LT(largest(lake[Quantity::max_speed]), 1e-12);
  }
}

TEST_P(Flood, ADamBreakOnADryBedFollowsRittersSolution) {
  const auto ritter = [](double x, double) {
    return square(std::clamp(2 * std::sqrt(9.81) - (x - 40) / 8, 0.0, 3 * std::sqrt(9.81))) / (9 * 9.81);
  };
  for (const Cells kind : both_kinds) {
    Case model = rectangle(kind, 200, 2, {100, 1}, [](double, double) { return 0; });
    model.depth = field(model, [](double x, double) { return x < 40; });
    TestRun burst(model, device());
    EXPECT_LT(burst.error(burst.until(8)[Quantity::depth], ritter), 0.005);
  }
}

TEST_P(Flood, WaterAndSolutesBalanceAndStayBoundedAsCellsWetAndDry) {
  for (const Cells kind : both_kinds) {
    TestRun storm(catchment(kind), device());
    for (const double time : {2, 5, 12}) {
      const std::vector<double> depth = storm.until(time)[Quantity::depth];
      const std::vector<double> even = storm.concentration(0);
      const std::vector<double> mixed = storm.concentration(2);
      for (int cell = 0; cell < std::ssize(depth); ++cell) {
        if (!storm.model.terrain.active(cell)) continue;
        ASSERT_GE(depth[cell], 0);
        ASSERT_NEAR(even[cell], 3, 1e-11);
        ASSERT_NEAR(mixed[cell], 3.5, 1.5 + 1e-11);
      }
    }
    for (int quantity = 0; quantity < 4; ++quantity) EXPECT_LT(storm.imbalance(quantity), 1e-12) << quantity;
    const Balances balances = storm.solver.balances();
    EXPECT_NEAR(balances(Balances::water, Balances::inflow), 6 + 24 + 6, 1e-11);
    EXPECT_NEAR(balances(Balances::water, Balances::rain), 3e-3 * (1800 - 9 * M_PI), 0.03);
    for (const auto term : {Balances::boundary_in, Balances::boundary_out, Balances::infiltrated}) {
      EXPECT_GT(balances(Balances::water, term), 0.1) << term;
      EXPECT_NEAR(balances(1, term), 3 * balances(Balances::water, term), 1e-9) << term;
    }
  }
}

TEST_P(Flood, SinglePrecisionFollowsDouble) {
  for (const Cells kind : both_kinds) {
    TestRun single(catchment(kind), device(), device::Precision::single);
    TestRun full(catchment(kind), device());
    single.until(4);
    full.until(4);
    for (int quantity = 0; quantity < 4; ++quantity) {
      EXPECT_LT(single.imbalance(quantity), 1e-5);
      EXPECT_NEAR(single.solver.stored()[quantity] / full.solver.stored()[quantity], 1, 1e-3);
    }
  }
}

TEST_P(Flood, AStepAllocatesNothingAndMovesOnlyScalars) {
  Case model = rectangle(Cells::raster, 70, 30, {70, 30}, rough);
  model.depth = {1};
  model.steady = {.per_second = 1e-9};
  TestRun run(model, device());
  const device::Counters before = device().counters();
  for (int step = 0; step < 101; ++step) run.solver.step(100);
  EXPECT_FALSE(run.solver.steady());
  EXPECT_EQ(device().counters().allocations, before.allocations);
  EXPECT_EQ(device().counters().bytes_uploaded, before.bytes_uploaded);
  EXPECT_LE(device().counters().bytes_downloaded - before.bytes_downloaded, 101 * 32);
}

}  // namespace
}  // namespace fluvia::flood
