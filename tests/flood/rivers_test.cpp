#include <algorithm>
#include <random>

#include "flood/cases.hpp"
#include "flood/input/crests.hpp"
#include "support/support.hpp"

// Levees and open boundaries against the formulas of open-channel hydraulics, in every direction.

namespace fluvia::flood {
namespace {

/// A reach that flows towards one side of a rectangle, in coordinates along and across it.
class Rivers : public ::testing::TestWithParam<std::tuple<Cells, int>> {
 protected:
  static int outlet() { return std::get<1>(GetParam()); }
  static int inlet() { return outlet() ^ 1; }

  Case reach(int along, int across, Point size, const Function& bed) {
    length_ = size.x;
    const Cells kind = std::get<0>(GetParam());
    Case model = outlet() < 2 ? rectangle(kind, along, across, size, turned(bed))
                              : rectangle(kind, across, along, {size.y, size.x}, turned(bed));
    Terrain& terrain = model.terrain;
    if (kind == Cells::raster) return model;
    for (int cell = 0; cell < terrain.cells(); ++cell) terrain.bed[cell] = terrain.mesh.bed(cell);
    find_ridges(terrain);
    return model;
  }

  Function turned(const Function& f) const {
    return [f, length = length_](double x, double y) {
      if (outlet() >= 2) std::swap(x, y);
      return f(outlet() % 2 == 1 ? x : length - x, y);
    };
  }

  /// The largest difference of the level from `exact`, in cells with more than 0.5 m of water.
  double level_error(const TestRun& run, const Function& exact) const {
    const std::vector<double> depth = run[Quantity::depth];
    const Field wanted = field(run.model, turned(exact));
    std::vector<double> errors;
    for (int cell = 0; cell < std::ssize(depth); ++cell) {
      if (depth[cell] > 0.5) errors.push_back(depth[cell] + run.model.terrain.bed[cell] - wanted[cell]);
    }
    return errors.empty() ? INFINITY : largest(errors);
  }

  /// The mean outflow between two times.
  static double outflow(TestRun& run, double from, double to) {
    const auto lost = [&](double time) {
      return run.until(time).solver.balances()(Balances::water, Balances::boundary_out);
    };
    const double before = lost(from);
    return (lost(to) - before) / (to - from);
  }

  std::unique_ptr<device::Device> cpu = device::open_device("cpu", 1);

 private:
  double length_ = 0;
};

INSTANTIATE_TEST_SUITE_P(Flood, Rivers,
                         ::testing::Combine(::testing::ValuesIn(both_kinds), ::testing::Range(0, 4)));

constexpr double river_slope = 1e-3;
constexpr double river_depth = 2.5;
constexpr double river_n = 0.035;

/// Half a channel 2 m deep, with a flood plain that rises to above the water.
double river_section(double across) {
  return std::clamp((across - 10) / 10, 0.0, 2.0) + std::max(across - 50, 0.0) / 10;
}

double river_bed(double along, double across) { return river_section(across) - river_slope * along; }
double river_level(double along, double) { return river_depth - river_slope * along; }

/// Manning's formula, integrated across the section.
double river_discharge() {
  double sum = 0;
  for (int k = 0; k < 700; ++k)
    sum += 0.1 * std::pow(std::max(river_depth - river_section(0.1 * k + 0.05), 0.0), 5. / 3);
  return sum * std::sqrt(river_slope) / river_n;
}

TEST_P(Rivers, AnOvertoppedLeveePassesWhatABroadCrestedWeirDoes) {
  for (const double crest_width : {4, 8, 20}) {
    if (crest_width == 4 && std::get<0>(GetParam()) == Cells::triangles)
      continue;  // Nodes would miss the top.
    const auto bed = [&](double along, double) {
      return std::clamp(2 - (std::abs(along - 40 - crest_width / 2) - crest_width / 2 - 0.6) / 3, 0.0, 2.0);
    };
    Case model = reach(20, 4, {80, 16}, bed);
    const Field behind = field(model, turned([](double along, double) { return along > 40; }));
    for (int cell = 0; cell < model.terrain.cells(); ++cell)
      model.depth.values.push_back(behind[cell] > 0 ? 0 : 2.3 - model.terrain.bed[cell]);
    model.manning = {0.002};
    model.boundaries = {side(model, inlet(), BoundaryKind::level, 2.3),
                        side(model, outlet(), BoundaryKind::depth, 0)};
    TestRun weir(model, *cpu);
    EXPECT_NEAR(outflow(weir, 300, 600) / (16 * 1.705 * std::pow(0.3, 1.5)), 1, 0.1) << crest_width;
  }
}

TEST_P(Rivers, AnOutflowKeepsTheNormalDepthOverNoisyGround) {
  std::mt19937 random(2);
  const std::vector<Function> noises = {[](double along, double) { return along > 391 ? 0.03 : 0; },
                                        [](double along, double) { return along > 391 ? -0.03 : 0; },
                                        [&](double, double) { return 0.1 * (random() * 0x1p-32 - 0.5); }};
  for (const Function& noise : noises) {
    Case model = reach(40, 7, {400, 70}, [&](double x, double y) { return river_bed(x, y) + noise(x, y); });
    model.manning = {river_n};
    model.mixing = 0;
    model.boundaries = {side(model, inlet(), BoundaryKind::discharge, river_discharge()),
                        side(model, outlet(), BoundaryKind::outflow)};
    EXPECT_LT(level_error(TestRun(model, *cpu).until(3000), river_level), 0.15);
  }
}

TEST_P(Rivers, ADepthAtAnOutletIsOneLevelAboveItsLowestPoint) {
  Case model = reach(40, 7, {400, 70}, river_bed);
  model.manning = {river_n};
  model.boundaries = {side(model, inlet(), BoundaryKind::discharge, river_discharge()),
                      side(model, outlet(), BoundaryKind::depth, river_depth)};
  EXPECT_LT(level_error(TestRun(model, *cpu).until(2000), river_level), 0.1);
}

TEST_P(Rivers, TwoLevelsDriveManningsDischarge) {
  Case model = reach(40, 7, {400, 70}, river_bed);
  model.manning = {river_n};
  model.boundaries = {side(model, inlet(), BoundaryKind::level, river_level(0, 0)),
                      side(model, outlet(), BoundaryKind::level, river_level(400, 0))};
  TestRun river(model, *cpu);
  EXPECT_NEAR(outflow(river, 2000, 2500) / river_discharge(), 1, 0.06);
}

TEST_P(Rivers, FlatGroundDrainsThroughAnOutflowAsOverAFreeOverfall) {
  std::mt19937 random(3);
  Case model = reach(40, 4, {400, 40}, [&](double, double) { return 0.06 * (random() * 0x1p-32 - 0.5); });
  model.manning = {0.03};
  model.boundaries = {side(model, inlet(), BoundaryKind::discharge, 40),
                      side(model, outlet(), BoundaryKind::outflow)};
  // On a level bed, 3/13 h^(13/3) - 3/4 hc³ h^(4/3) grows upstream by n² q² a metre, from the critical depth
  // hc.
  constexpr double depth_at_inlet = 1.157;
  const std::vector<double> depth = TestRun(model, *cpu).until(3000)[Quantity::depth];
  EXPECT_NEAR(largest(depth), depth_at_inlet, 0.04);
}

TEST_P(Rivers, AWaveLeavesALakeThroughAnOutflowAndTheLakeStays) {
  Case model = reach(80, 2, {400, 10}, [](double, double) { return 0; });
  model.manning = {0.01};
  model.depth =
      field(model, turned([](double along, double) { return 2 + 0.2 * std::exp(-square(along / 40)); }));
  model.boundaries = {side(model, outlet(), BoundaryKind::outflow)};
  EXPECT_LT(level_error(TestRun(model, *cpu).until(130), [](double, double) { return 2; }), 0.002);
}

TEST_P(Rivers, AnOutflowPassesAFlowThatCrossesItAtAnAngle) {
  // The ground falls along a diagonal, and the water leaves through two sides.
  const Function diagonal = [](double along, double across) { return -0.003 * along - 0.004 * across; };
  Case model = reach(20, 20, {200, 200}, diagonal);
  model.manning = {0.03};
  const double speed = std::sqrt(0.005) / 0.03;  // At a depth of 1 m.
  const double along = (outlet() % 2 == 1 ? 0.6 : -0.6) * speed;
  model.depth = {1};
  model.u = {outlet() < 2 ? along : 0.8 * speed};
  model.v = {outlet() < 2 ? 0.8 * speed : along};
  const int flank = outlet() < 2 ? 2 : 0;
  model.boundaries = {side(model, inlet(), BoundaryKind::discharge, 200 * 0.6 * speed),
                      side(model, flank, BoundaryKind::discharge, 200 * 0.8 * speed),
                      side(model, outlet(), BoundaryKind::outflow),
                      side(model, flank + 1, BoundaryKind::outflow)};
  const std::vector<double> depth = TestRun(model, *cpu).until(15)[Quantity::depth];
  const Field near_corner = field(model, turned([](double x, double y) { return x > 120 && y > 120; }));
  for (int cell = 0; cell < std::ssize(depth); ++cell) {
    if (near_corner[cell] == 0) continue;
    ASSERT_NEAR(depth[cell], 1, 0.02);
  }
}

TEST(RiverCrests, ALineOfNodesHoldsWaterAndSolutesBackUpToItsHeight) {
  Case model = rectangle(Cells::triangles, 10, 4, {100, 40},
                         [](double x, double) { return std::abs(x - 50) < 2 ? 2 : 0; });
  Terrain& terrain = model.terrain;
  for (int cell = 0; cell < terrain.cells(); ++cell) terrain.bed[cell] = terrain.mesh.bed(cell);
  find_ridges(terrain);
  const Field level = field(model, [](double x, double) { return x < 50 ? 1.9 : 1.5; });
  for (int cell = 0; cell < terrain.cells(); ++cell)
    model.depth.values.push_back(level[cell] - terrain.bed[cell]);
  model.manning = {0.03};
  model.solutes = {{"dye", field(model, [](double x, double) { return x < 50; }), 1}};
  const auto cpu = device::open_device("cpu", 1);
  TestRun lakes(model, *cpu);
  EXPECT_LT(largest(lakes.until(100)[Quantity::max_speed]), 1e-12);
  EXPECT_LT(lakes.error(lakes.concentration(0), [](double x, double) { return x < 50; }), 1e-12);
}

}  // namespace
}  // namespace fluvia::flood
