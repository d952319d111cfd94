#include <cmath>
#include <numbers>

#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

using std::numbers::pi;

class OdeBatch : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(OdeBatch);

// Prothero and Robinson's problem, with y = cos t at any stiffness, and z = 1 / (1 - growth t).
constexpr const char* mixed = "dy = -stiffness * (y - cos(t)) - sin(t)\ndz = growth * z * z";
constexpr const char* mixed_case = R"(
initial = {y = 1, z = 1}
sweep.growth = [-1, 0.1, 0.5]
sweep.stiffness = {from = 1, to = 1e8, count = 400, scale = "log"}
time.end = 4
output = {save = ["y"], times = [0, 1, 3]}
)";

TEST_P(OdeBatch, AutoTakesStiffAndEasyRunsAndAFailureStaysItsOwn) {
  const Solved solved(device(), case_of(mixed, mixed_case));
  for (int run = 0; run < solved.runs; ++run) {
    const double growth = solved.swept(run, 0);
    ASSERT_NEAR(solved.series_of(run)[1], std::cos(1), 1e-5) << run;
    if (growth == 0.5) {
      ASSERT_NE(solved.status(run), Status::ok);
      ASSERT_NEAR(solved.final(run, FinalColumn::time), 2, 1e-4);
      ASSERT_EQ(solved.final(run, FinalColumn::samples), 2);
      continue;
    }
    ASSERT_EQ(solved.status(run), Status::ok);
    ASSERT_NEAR(solved.state(run, 0), std::cos(4), 1e-5) << run;
    ASSERT_NEAR(solved.state(run, 1), 1 / (1 - 4 * growth), 1e-5) << run;
    ASSERT_LT(solved.final(run, FinalColumn::steps), 1000) << run;
  }
  EXPECT_GT(solved.stiff_runs, 800);
  EXPECT_LT(solved.stiff_runs, 1100);
}

TEST_P(OdeBatch, NoBitDependsOnTheNeighboursOrTheChunk) {
  const Case problem = case_of(mixed, mixed_case);
  const Solved whole(device(), problem);
  BatchSolver solver(device(), problem, 7);
  const std::size_t allocations = device().counters().allocations;
  for (int first = 0; first + 7 <= whole.runs; first += 99) {
    Chunk part;
    solver.solve(first, 7, part);
    for (int run = 0; run < 7; ++run) {
      for (int column = 0; column < whole.widths.finals; ++column)
        ASSERT_EQ(part.final(run, column), whole.final(first + run, column)) << first + run;
      ASSERT_EQ(part.series_of(run)[1], whole.series_of(first + run)[1]);
    }
  }
  EXPECT_EQ(device().counters().allocations, allocations);
}

TEST_P(OdeBatch, TheDeviceMakesTheSweepFromFewBytes) {
  const Case problem = case_of("da = 0\ndb = 0\ndc = 0", R"(
sweep.a = {from = 1, to = 1000, count = 4, scale = "log"}
sweep.b = {from = 0.1, to = 0.7, count = 301}
sweep.c = [5, -2, 0.3]
time.end = 1
)");
  constexpr int runs = 1000;
  BatchSolver solver(device(), problem, runs);
  for (const int first : {0, 902, 2612}) {
    const std::size_t before = device().counters().bytes_uploaded;
    Chunk chunk;
    solver.solve(first, runs, chunk);
    EXPECT_LE(device().counters().bytes_uploaded - before, 6 * sizeof(double));
    const std::vector<double> written = problem.model.sweep.column(1, first, runs);
    for (int k = 0, run = first; k < runs; ++k, ++run) {
      const int decade = run / 903;
      const int point = run / 3 % 301;
      ASSERT_NEAR(chunk.final(k, FinalColumn::events), std::pow(10, decade), 1e-12) << run;
      ASSERT_NEAR(chunk.final(k, FinalColumn::events + 1), 0.1 + 0.002 * point, 1e-15) << run;
      ASSERT_EQ(chunk.final(k, FinalColumn::events + 1), written[k]) << run;
      ASSERT_EQ(chunk.final(k, FinalColumn::events + 2), (std::array{5.0, -2.0, 0.3}[run % 3])) << run;
    }
  }
}

TEST_P(OdeBatch, NoShortStimulusIsSteppedOver) {
  const Solved solved(device(), case_of(R"(
dsquare = where(at <= t <= at + width, 1 / width, 0)
dtrain = (mod(clock - 5 - at, 100) < width) / width
dtriangle = max(0, 1 - abs(t - at) / width) / width
dbell = exp(-((t - at) / width)**2) / (width * sqrt(pi))
dcrests = sin(2 * pi * (t - at) / 250) > cos(pi * width / 250)
dclock = 1
)",
                                        R"(
initial = {square = 0, train = 0, triangle = 0, bell = 0, crests = 0, clock = 5}
sweep = {at = [3.7, 50, 77.77], width = [1e-4, 0.5]}
time.end = 1000
solver.method = "bs3"
solver.rtol = 1e-7
solver.atol = 1e-9
)"));
  for (int run = 0; run < solved.runs; ++run) {
    ASSERT_EQ(solved.status(run), Status::ok);
    EXPECT_NEAR(solved.state(run, 0), 1, 1e-7);
    EXPECT_NEAR(solved.state(run, 1), 10, 1e-6);
    EXPECT_NEAR(solved.state(run, 2), 1, 1e-6);
    EXPECT_NEAR(solved.state(run, 3), 1, 1e-4);
    EXPECT_NEAR(solved.state(run, 4) / solved.swept(run, 1), 4, 1e-2);
    EXPECT_LT(solved.final(run, FinalColumn::steps), 2000);
  }
}

TEST_P(OdeBatch, EventsResetAndStop) {
  const Solved solved(device(), case_of("dh = v\ndv = -2\ndbounces = 0\nddrug = -drug", R"(
initial = {v = 0, bounces = 0, drug = 0}
sweep.h = [1, 4, 9, 400]
events = [{when = "h < 0", set = {v = "-v / 2", bounces = "bounces + 1"}},
          {when = "bounces >= 3", stop = true},
          {when = "mod(t, 2) < 1e-3", set.drug = "drug + 1"}]
time.end = 9
solver = {method = "dopri5", rtol = 1e-9}
output = {save = ["drug"], every = 1}
)"));
  for (int run = 0; run < 3; ++run) {
    // The fall takes sqrt(h), and the flights after it 1 and 1/2 times that.
    EXPECT_EQ(solved.status(run), Status::ok);
    EXPECT_EQ(solved.final(run, FinalColumn::events), 3);
    EXPECT_NEAR(solved.final(run, FinalColumn::time), 2.5 * (run + 1), 1e-9);
    EXPECT_NEAR(solved.state(run, 1), (run + 1) / 4.0, 1e-9);
  }
  EXPECT_EQ(solved.final(0, FinalColumn::samples), 3);
  EXPECT_EQ(solved.final(3, FinalColumn::events), 0);
  EXPECT_EQ(solved.final(3, FinalColumn::events + 4), 5);
  EXPECT_NEAR(solved.series_of(3)[0], 1, 1e-8);
  EXPECT_NEAR(solved.series_of(3)[2], 1 + std::exp(-2), 1e-8);
  EXPECT_NEAR(solved.series_of(3)[3], std::exp(-1) + std::exp(-3), 1e-8);
}

TEST_P(OdeBatch, SummarisesWindowsAfterSettlingInSinglePrecision) {
  const Case problem = case_of("dx = 2*pi*y\ndy = -2*pi*x\nshifted = x - 1", R"(
initial.x = 0
sweep.y = {from = 1, to = 3, count = 37}
time = {end = 5, settle = 1}
solver = {precision = "single", method = "tsit5", rtol = 1e-6}
[summaries]
every = 0.01
window = 2
max_peaks = 3
shifted = ["mean", "std", "rms", "min", "max", "max_magnitude", "peaks", "troughs", "dxdt_min", "dxdt_max",
           "d2xdt2_min", "d2xdt2_max"]
)");
  const Solved solved(device(), problem);
  const auto names = problem.outputs.summaries.columns();
  for (int run = 0; run < solved.runs; ++run) {
    ASSERT_EQ(solved.final(run, FinalColumn::windows), 2);
    for (int window = 0; window < 2; ++window) {
      const double a = solved.swept(run, 0);
      const double from = 1 + 2 * window;
      // The differences of samples 0.01 apart see this frequency.
      const double w = 200 * std::sin(pi / 100);
      const double slope = a * w * std::cos(pi / 100);
      const std::vector<double> expected = {-1,
                                            a / std::sqrt(2),
                                            std::sqrt(1 + a * a / 2),
                                            -1 - a,
                                            a - 1,
                                            1 + a,
                                            2,
                                            from + 0.25,
                                            from + 1.25,
                                            INFINITY,
                                            2,
                                            from + 0.75,
                                            from + 1.75,
                                            INFINITY,
                                            -slope,
                                            slope,
                                            -a * w * w,
                                            a * w * w};
      ASSERT_EQ(names.size(), expected.size());
      for (std::size_t k = 0; k < names.size(); ++k) {
        const double value = solved.summaries_of(run)[window * names.size() + k];
        const double limit = names[k].find("d2x") != std::string::npos ? 1 : 1e-3;
        EXPECT_TRUE(value == expected[k] || std::abs(value - expected[k]) < limit)
            << names[k] << " " << value;
      }
    }
  }
}

TEST_P(OdeBatch, FollowsDrivers) {
  const Solved solved(device(), case_of("dx = cubic\ndy = ramp\ndz = stairs\ndw = wave", R"(
initial = {x = 0, y = 0, z = 0, w = 0}
drivers.cubic = {times = [-3, -1, 0.5, 1, 4, 8], values = [-27, -1, 0.125, 1, 64, 512], interpolation = "cubic"}
drivers.ramp = {times = [1, 2], values = [2, 4], interpolation = "linear"}
drivers.stairs = {times = [0, 1e-6], values = [1e6, 0], interpolation = "step", period = 2}
drivers.wave = {times = [0, 1, 2, 3, 4], values = [0, 1, 0, -1, 0], periodic = true, interpolation = "cubic"}
time = {start = -3, end = 7}
solver.method = "rodas4"
output = {save = ["cubic", "wave"], times = [-2.5, 6.5]}
)"));
  EXPECT_NEAR(solved.state(0, 0), (2401 - 81) / 4.0, 1e-6);
  EXPECT_NEAR(solved.state(0, 1), 4 * 2 + 3 + 5 * 4, 1e-9);
  EXPECT_NEAR(solved.state(0, 2), 5, 1e-8);
  EXPECT_NEAR(solved.state(0, 3), 0, 1e-7);
  // On [0, 1] the periodic spline is (3 t - t^3) / 2.
  const double expected[] = {-15.625, 0.6875, 274.625, -0.6875};
  for (int k = 0; k < 4; ++k) EXPECT_NEAR(solved.series[k], expected[k], 1e-11);
}

}  // namespace
}  // namespace fluvia::ode
