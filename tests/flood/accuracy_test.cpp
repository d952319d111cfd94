#include <algorithm>
#include <numbers>
#include <random>

#include "flood/cases.hpp"
#include "support/support.hpp"

// The scheme against exact solutions.

namespace fluvia::flood {
namespace {

constexpr double g = 9.81;

double flat(double, double) { return 0; }

class Accuracy : public ::testing::TestWithParam<Cells> {
 protected:
  std::unique_ptr<device::Device> cpu = device::open_device("cpu", 1);

  /// A vortex in which the level's slope holds the swirl on its circles, carried along by a current.
  double vortex_error(int cells, const Numerics& numerics) {
    const auto bump = [](double x, double y) { return std::exp((1 - square(x - 5) - square(y - 5)) / 2); };
    const auto depth = [&](double x, double y) { return 1 - square(bump(x, y)) / (2 * g); };
    Case model = rectangle(GetParam(), cells, cells, {11, 10}, flat);
    model.numerics = numerics;
    model.depth = field(model, depth);
    model.u = field(model, [&](double x, double y) { return 1 - (y - 5) * bump(x, y); });
    model.v = field(model, [&](double x, double y) { return (x - 5) * bump(x, y); });
    model.boundaries = {side(model, 0, BoundaryKind::discharge, 10), side(model, 1, BoundaryKind::depth, 1)};
    TestRun run(model, *cpu);
    return run.error(run.until(1)[Quantity::v], [&](double x, double y) { return (x - 6) * bump(x - 1, y); });
  }
};

INSTANTIATE_TEST_SUITE_P(Flood, Accuracy, ::testing::ValuesIn(both_kinds), [](const auto& test) {
  return test.param == Cells::raster ? "raster" : "triangles";
});

TEST_P(Accuracy, ConvergesAtSecondOrderWithEitherFlux) {
  for (const RiemannSolver flux : {RiemannSolver::hllc, RiemannSolver::roe}) {
    EXPECT_GT(std::log2(vortex_error(48, {.flux = flux}) / vortex_error(96, {.flux = flux})), 1.85);
  }
}

TEST_P(Accuracy, ConvergesAtFirstOrderIfAsked) {
  const Numerics first{.second_order = false};
  EXPECT_NEAR(std::log2(vortex_error(96, first) / vortex_error(192, first)), 1, 0.15);
}

TEST_P(Accuracy, RoesFluxFollowsRittersSolutionThroughItsSonicPoint) {
  Case model = rectangle(GetParam(), 200, 2, {100, 1}, flat);
  model.numerics.flux = RiemannSolver::roe;
  model.depth = field(model, [](double x, double) { return x < 40; });
  TestRun burst(model, *cpu);
  EXPECT_LT(burst.error(burst.until(8)[Quantity::depth],
                        [](double x, double) {
                          const double c = std::sqrt(g);
                          return square(std::clamp(2 * c - (x - 40) / 8, 0.0, 3 * c)) / (9 * g);
                        }),
            0.005);
}

TEST_P(Accuracy, AGaussianPlumeDriftsSpreadsAndDecays) {
  constexpr double dispersion = 0.2;
  constexpr double decay = 0.01;
  const auto plume = [](double time) {
    return [=](double x, double y) {
      const double variance = 9 + 2 * dispersion * time;
      return std::exp(-(square(x - 20 - time) + square(y - 20)) / (2 * variance) - decay * time) / variance;
    };
  };
  const auto error = [&](int rows) {
    Case model = rectangle(GetParam(), 3 * rows / 2, rows, {60, 40}, flat);
    model.depth = {0.5};
    model.u = {1};
    model.solutes = {{"dye", field(model, plume(0)), dispersion, decay}};
    model.boundaries = {side(model, 0, BoundaryKind::discharge, 20),
                        side(model, 1, BoundaryKind::depth, 0.5)};
    TestRun run(model, *cpu);
    return run.error(run.until(20).concentration(0), plume(20));
  };
  const double fine = error(96);
  EXPECT_LT(fine, 0.005);
  EXPECT_GT(error(48) / fine, 3);
}

TEST_P(Accuracy, ARiverSettlesAtManningsNormalDepthAndLeavesUndisturbed) {
  Case model = rectangle(GetParam(), 50, 4, {500, 40}, [](double x, double) { return -0.004 * x; });
  model.manning = {0.03};
  model.boundaries = {side(model, 0, BoundaryKind::discharge, 40), side(model, 1, BoundaryKind::outflow)};
  model.steady = {.per_second = 1e-9, .after = 1500};
  TestRun river(model, *cpu);
  EXPECT_LT(river.error(river.until(2e4)[Quantity::depth],
                        [](double, double) { return std::pow(0.03 / std::sqrt(0.004), 0.6); }),
            2e-4);
  EXPECT_TRUE(river.solver.steady());
  EXPECT_NEAR(river.solver.balances()(Balances::water, Balances::boundary_in), 40 * river.solver.time(),
              1e-6);
}

/// Friction slows a current as 1 / (1 + R U t). A small cosine across it fades with a power of that: 2 from
/// friction, and k² L / R from an eddy viscosity of L times the speed.
TEST_P(Accuracy, EddiesEvenOutAShearAtTheirViscosity) {
  constexpr double wavenumber = std::numbers::pi / 10;
  const double resistance = g * square(0.03);
  for (const double mixing : {0, 1}) {
    Case model = rectangle(GetParam(), 600, 16, {400, 10}, flat);
    model.manning = {0.03};
    model.mixing = mixing;
    model.numerics.courant = 0.5;
    model.depth = {1};
    model.u = field(model, [](double, double y) { return 2 + 0.02 * std::cos(wavenumber * y); });
    const std::vector<double> u = TestRun(model, *cpu).until(30)[Quantity::u];
    const double slowed = 1 / (1 + resistance * 2 * 30);
    double found = 0;
    double initial = 0;
    for (int cell = 0; cell < model.terrain.cells(); ++cell) {
      const auto [x, y] = model.terrain.centre(cell);
      const double weight = std::abs(x - 220) < 30 ? model.terrain.area(cell) * std::cos(wavenumber * y) : 0;
      found += weight * (u[cell] - 2 * slowed);
      initial += weight * (model.u[cell] - 2);
    }
    EXPECT_NEAR(std::log(found / initial) / std::log(slowed),
                2 + mixing * square(wavenumber) / std::sqrt(resistance),
                GetParam() == Cells::raster ? 0.02 : 0.15);
  }
}

TEST_P(Accuracy, RainRunsOffAPlaneAsAKinematicWave) {
  Case model = rectangle(GetParam(), 50, 4, {200, 16}, [](double x, double) { return -0.05 * x; });
  model.manning = {0.03};
  model.rain.rate = 2e-5;
  model.boundaries = {side(model, 1, BoundaryKind::outflow)};
  TestRun slope(model, *cpu);
  EXPECT_LT(slope.error(slope.until(3000)[Quantity::depth],
                        [](double x, double) { return std::pow(0.03 * 2e-5 * x / std::sqrt(0.05), 0.6); }),
            0.03);
}

TEST_P(Accuracy, ADischargeEntersInTheChannel) {
  Case model = rectangle(GetParam(), 40, 20, {80, 40},
                         [](double x, double y) { return 0.3 * std::abs(y - 20) - 0.01 * x; });
  model.manning = {0.03};
  model.boundaries = {side(model, 0, BoundaryKind::discharge, 5), side(model, 1, BoundaryKind::outflow)};
  TestRun valley(model, *cpu);
  const std::vector<double> deepest = valley.until(100)[Quantity::max_depth];
  EXPECT_EQ(deepest[*model.terrain.cell_at({0.5, 5})], 0);
  EXPECT_NEAR(valley.solver.balances()(Balances::water, Balances::boundary_in), 500, 1e-9);
}

TEST_P(Accuracy, AWaveMadeAtALevelBoundaryTravelsAtItsCelerity) {
  const auto wave = [](double time) {
    return time < 0 ? 0 : 1e-3 * square(std::sin(time * std::numbers::pi / 10));
  };
  std::vector<double> times, levels;
  for (int k = 0; k <= 300; ++k) levels.push_back(wave(times.emplace_back(0.1 * k)));
  Case model = rectangle(GetParam(), 200, 2, {100, 1}, [](double, double) { return -1; });
  model.depth = {1};
  model.boundaries = {
      side(model, 0, BoundaryKind::level, {times, levels, TimeSeries::Interpolation::linear})};
  TestRun tank(model, *cpu);
  EXPECT_LT(tank.error(tank.until(25)[Quantity::u],
                       [&](double x, double) { return std::sqrt(g) * wave(25 - x / std::sqrt(g)); }),
            0.02);
}

TEST_P(Accuracy, PondedWaterInfiltratesByHortonsAndGreenAndAmptsLaws) {
  Case model = rectangle(GetParam(), 2, 2, {100, 100}, flat);
  model.depth = {1};
  model.infiltration = {InfiltrationLaw::horton, {{1, {1e-5, 5e-5, 1e-3}}}};
  EXPECT_NEAR(TestRun(model, *cpu).until(3600)[Quantity::depth][0],
              1 - 1e-5 * 3600 - 4e-5 / 1e-3 * (1 - std::exp(-3.6)), 1e-9);
  model.infiltration = {InfiltrationLaw::green_ampt, {{1, {1e-5, 0.04}}}};
  const double taken = 1 - TestRun(model, *cpu).until(3600)[Quantity::depth][0];
  EXPECT_NEAR(taken - 0.04 * std::log1p(taken / 0.04), 1e-5 * 3600, 1e-5);
}

TEST_P(Accuracy, HortonsCapacityFollowsTheWaterThatWentIn) {
  Case model = rectangle(GetParam(), 2, 2, {100, 100}, flat);
  model.infiltration = {InfiltrationLaw::horton, {{1, {1e-6, 2e-5, 1e-3}}}};
  const auto ponded = [](double time) { return 1e-6 * time + 1.9e-5 / 1e-3 * (1 - std::exp(-1e-3 * time)); };
  // An hour of drizzle brings what ponded water would in 200 s.
  model.rain.rate = {{0, 3600}, {ponded(200) / 3600, 1e-4}, TimeSeries::Interpolation::step};
  EXPECT_NEAR(TestRun(model, *cpu).until(3600 + 1800)[Quantity::infiltrated][0] / ponded(2000), 1, 1e-3);
}

TEST_P(Accuracy, ALakeIsNotSteadyUntilItSpillsWhatComesIn) {
  Case model = rectangle(GetParam(), 10, 4, {200, 80}, [](double x, double) { return x > 160 ? 1 : 0; });
  model.manning = {0.03};
  model.depth = field(model, [](double x, double) { return x > 160 ? 0 : 0.98; });
  model.boundaries = {side(model, 0, BoundaryKind::discharge, 0.1), side(model, 1, BoundaryKind::depth, 0)};
  model.steady = {.per_second = 1e-4, .after = 100};
  TestRun lake(model, *cpu);
  ASSERT_TRUE(lake.until(5e4).solver.steady());
  const double stored = lake.solver.stored()[0];
  const double time = lake.solver.time();
  while (lake.solver.time() < time + 1000) lake.solver.step(time + 1000);
  EXPECT_NEAR(lake.solver.stored()[0], stored, 0.01 * 0.1 * 1000);
}

TEST_P(Accuracy, ASuddenInflowOnDryGroundSpreadsAsItComes) {
  Case model = rectangle(GetParam(), 40, 40, {80, 80}, flat);
  model.manning = {0.03};
  model.inflows = {{{*model.terrain.cell_at({41, 41})}, {{0, 100}, {0, 5}, TimeSeries::Interpolation::step}}};
  TestRun spring(model, *cpu);
  EXPECT_LT(largest(spring.until(200)[Quantity::max_depth]), 1.5);
  EXPECT_NEAR(spring.solver.stored()[0], 500, 1e-9);
}

TEST_P(Accuracy, NeitherThreadsNorSleepingTilesChangeTheAnswer) {
  Case model =
      rectangle(GetParam(), 130, 80, {130, 80}, [](double x, double y) { return 0.1 * std::sin(x + y); });
  model.depth = field(model, [](double x, double y) { return std::hypot(x - 45, y - 36) < 8 ? 3 : 0; });
  const auto two_threads = device::open_device("cpu", 2);
  const std::vector<double> depth = TestRun(model, *two_threads).until(6)[Quantity::depth];
  model.rain.rate = 1e-300;  // Keeps every tile awake.
  const std::vector<double> awake = TestRun(model, *cpu).until(6)[Quantity::depth];
  EXPECT_GT(depth[*model.terrain.cell_at({65, 52})], 0.01);
  for (std::size_t cell = 0; cell < depth.size(); ++cell) ASSERT_NEAR(depth[cell], awake[cell], 1e-12);
}

TEST(FloodPhysics, TheInverseCubeRootIsExactToItsStatedDigits) {
  for (double x = 1e-20; x < 1e20; x *= 1.37) EXPECT_NEAR(inverse_cube_root(x) * std::cbrt(x), 1, 1e-10);
}

TEST(FloodStability, ARippleDiesOutInALakeOverExtremelyRoughGround) {
  const auto cpu = device::open_device("cpu", 1);
  for (const Cells kind : both_kinds) {
    for (const double highest : {-0.01, 5.0}) {
      std::mt19937 random(1);
      const auto between = [&](double low, double high) { return std::lerp(low, high, random() * 0x1p-32); };
      Case model = rectangle(kind, 12, 12, {12, 12}, [&](double, double) { return between(-10, highest); });
      for (int cell = 0; cell < model.terrain.cells(); ++cell) {
        if (kind == Cells::triangles) model.terrain.bed[cell] = model.terrain.mesh.bed(cell);
        model.depth.values.push_back(std::max(between(-1e-6, 1e-6) - model.terrain.bed[cell], 0.0));
      }
      EXPECT_LT(largest(TestRun(model, *cpu).until(200)[Quantity::max_speed]), 1e-4) << highest;
    }
  }
}

}  // namespace
}  // namespace fluvia::flood
