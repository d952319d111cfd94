#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/evaluator.hpp"
#include "ode/case_files.hpp"
#include "ode/output/diagnosis.hpp"

// What the default settings must get right.

namespace fluvia::ode {
namespace {

class OdeDefaults : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(OdeDefaults);

std::map<std::string, double> summaries_by_name(const Case& problem, const Solved& solved, int window = 0) {
  const std::vector<std::string> names = problem.outputs.summaries.columns();
  std::map<std::string, double> found;
  for (std::size_t k = 0; k < names.size(); ++k)
    found[names[k]] = solved.summaries_of(0)[window * names.size() + k];
  return found;
}

TEST_P(OdeDefaults, SummariesComeFromTheDenseOutput) {
  using std::numbers::pi;
  const Case problem = case_of("dx = 60*y\ndy = -60*x\nabove = x > 0.5", R"(
initial = {x = 0, y = 1}
time.end = 12
solver = {method = "tsit5", rtol = 1e-8}
[summaries]
window = 10.471975511965978  # 100 periods
x = ["peaks", "min", "mean", "std", "dxdt_max", "d2xdt2_min"]
above = ["mean"]
)");
  const Solved solved(device(), problem);
  ASSERT_EQ(solved.final(0, FinalColumn::windows), 2);
  auto found = summaries_by_name(problem, solved);
  EXPECT_EQ(found["x_peaks"], 100);
  EXPECT_NEAR(found["x_peak_2"], 2.5 * pi / 60, 1e-8);
  EXPECT_NEAR(found["x_min"], -1, 1e-6);
  EXPECT_NEAR(found["x_mean"], 0, 1e-7);
  EXPECT_NEAR(found["x_std"], std::sqrt(0.5), 1e-6);
  EXPECT_NEAR(found["x_dxdt_max"] / 60, 1, 1e-6);
  EXPECT_NEAR(found["x_d2xdt2_min"] / 3600, -1, 1e-6);
  EXPECT_NEAR(found["above_mean"], 1.0 / 3, 1e-6);
  found = summaries_by_name(problem, solved, 1);
  EXPECT_NEAR(found["x_mean"], (1 - std::cos(720)) / (720 - 200 * pi), 1e-6);
}

TEST_P(OdeDefaults, SummariesOfAStiffRunFollowWhatItsStepsDoNot) {
  const Case problem =
      case_of("dy = -1e8 * (y - cos(t)) - sin(t)\ndx = 1\nwave = sin(200 * x)\nshare = x / (x + t)", R"(
initial = {x = 0, y = 1}
time.end = 4
solver.method = "rodas5p"
summaries = {y = ["dxdt_min", "time_of_min"], wave = ["peaks"], share = ["mean"]}
)");
  auto found = summaries_by_name(problem, Solved(device(), problem));
  EXPECT_NEAR(found["y_dxdt_min"], -1, 1e-3);
  EXPECT_NEAR(found["y_time_of_min"], std::numbers::pi, 1e-4);
  EXPECT_EQ(found["wave_peaks"], 128);
  EXPECT_NEAR(found["share_mean"], 0.5, 1e-9);
}

TEST_P(OdeDefaults, TheToleranceFollowsEachStatesSize) {
  // `idle` is made of rounding errors alone.
  const Solved solved(device(), case_of(R"(
dc = -c
dproduct = 1e-14 * cos(t)
dtemperature = 0
didle = 1e6 * ((t + 0.1) * (t + 0.1) - t * t - 0.2 * t - 0.01)
)",
                                        "initial = {product = 0, temperature = 300, idle = 0}\nsweep.c = "
                                        "[1e-12, 1e-30, 0]\ntime.end = 10\nsolver.method = 'tsit5'"));
  for (int run = 0; run < solved.runs; ++run) {
    ASSERT_EQ(solved.status(run), Status::ok);
    EXPECT_NEAR(solved.state(run, 0), solved.swept(run, 0) * std::exp(-10), solved.swept(run, 0) * 1e-8);
    EXPECT_NEAR(solved.state(run, 1) / 1e-14, std::sin(10), 1e-4);
    EXPECT_LT(solved.final(run, FinalColumn::steps), 2000);
  }
}

/// The rate of `x`, in a model with the swept name `V`.
double rate_at(const std::string& equations, double value) {
  const Case problem = case_of(equations, "initial.x = 0\nsweep.V = [0]\ntime.end = 1");
  const Dynamics& model = problem.model;
  return expr::Evaluator({model.states[0].rate}, {model.input(0), model.time()})(std::array{value, 2.0})[0];
}

TEST(OdeLimits, ARemovableZeroOverZeroHasItsLimit) {
  const struct {
    const char* equations;
    double root;
    double limit;
  } quotients[] = {{"dx = 0.01 * (V + 55) / (1 - exp(-(V + 55) / 10))", -55, 0.1},
                   {"dx = 0.32 * (V + 47.13) / (1 - exp(-0.1 * (V + 47.13)))", -47.13, 3.2},
                   {"dx = (0.1 * V + 4) / (exp((V + 40) / 10) - 1)", -40, 1},
                   {"k = 26\ndx = V * (3 * exp(V / k) - 1) / (exp(V / k) - 1)", 0, 52},
                   {"dx = V / (V - 0.5) * (exp(-0.5 * t) - exp(-V * t))", 0.5, std::exp(-1)},
                   {"dx = sin(V) / V", 0, 1},
                   {"dx = (1 - cos(V)) / V**2", 0, 0.5},
                   {"dx = (t**V - 1) / V", 0, std::log(2)},
                   {"U = where(t < 1, -80, V)\ndx = (U + 55) / (1 - exp(-(U + 55)))", -55, 1},
                   {"U = -55\ndx = (U + 55) / (1 - exp(-(U + 55) / 10)) + 0 * V", 0, 10}};
  for (const auto& [equations, root, limit] : quotients) {
    for (const double offset : {0.0, 1e-17, -1e-14, 1e-11, 1e-9})
      EXPECT_NEAR(rate_at(equations, root + offset) / limit, 1, 1e-8) << equations << " at " << offset;
  }
  for (double u = 1e-8; u < 100; u *= 3) {
    EXPECT_NEAR(rate_at("dx = V / (1 - exp(-V))", u) * std::expm1(-u) / -u, 1, 1e-9) << u;
  }
  EXPECT_TRUE(std::isinf(rate_at("dx = (V + 1) / (1 - exp(-V))", 0))) << "a pole stays one";
  EXPECT_TRUE(std::isnan(rate_at("dx = V / abs(V)", 0))) << "and so does a jump";
}

TEST(OdeNames, ASweptParameterStaysOne) {
  const std::string rest = "initial.x = 1\nsweep.T = [30]\ntime.end = 1";
  EXPECT_EQ(case_of("dT = T - 20\nfactor = 2**(dT / 10)\ndx = -factor * x", rest).model.states.size(), 1);
  EXPECT_EQ(case_of("dT = 20 - T\ndx = -T * x", rest).model.states.size(), 2);
  EXPECT_EQ(case_of("T' = 20 - T\ndx = dT", rest).model.states.size(), 2);
  EXPECT_TRUE(
      testing::fails_with([&] { case_of("dT = -2 * T\ndx = dT", rest); }, {"model.txt:1", "write T'"}));
}

TEST(OdeDrivers, TheDefaultStaysWithinItsData) {
  const std::string rest =
      "initial.x = 0\ntime.end = 24\n[drivers.rain]\ntimes = [0, 10, 10.1, 11, 11.1, 24]\nvalues = [0, 0, 5, "
      "5, 0, 0]\n";
  const Case problem = case_of("dx = rain", rest);
  double area = 0;
  for (const Piece& piece : problem.model.drivers[0].pieces) {
    const double width = std::min(piece[PieceColumn::end], 24.0) - piece[PieceColumn::origin];
    for (int k = 0; k < 4; ++k)
      area += piece[PieceColumn::coefficients + k] * std::pow(width, k + 1) / (k + 1);
  }
  EXPECT_NEAR(area, 5, 1e-12);
  EXPECT_TRUE(problem.notes.empty());
  EXPECT_NE(case_of("dx = rain", rest + "interpolation = 'cubic'").notes.at(0).find("leaves the range"),
            std::string::npos);
}

TEST(OdeFailures, NameTheVariableAndTheTerm) {
  const auto names = [](const std::string& text, const std::vector<std::string>& parts) {
    return std::ranges::all_of(parts,
                               [&](const std::string& part) { return text.find(part) != std::string::npos; });
  };
  const Case gate = case_of(
      "alpha = exp(-11 * (v + 10)) / (1 + exp(-0.3 * (v + 10)))\ndv = -(v + 90)\ndm = alpha * (1 - m) - m",
      "initial = {v = -90, m = 0}\ntime.end = 1");
  std::string text = describe_failure(gate, {}, Status::not_finite, 0, std::array{-90.0, 0.0});
  EXPECT_TRUE(names(text, {"rate of m", "alpha (", "model.txt:1", "exp(880)", "v = -90"})) << text;

  const Case tank =
      case_of("dlevel = -1\ndout = flow\nflow = sqrt(level)", "initial = {level = 1, out = 0}\ntime.end = 2");
  text = describe_failure(tank, {}, Status::not_finite, 1, std::array{1e-17, 0.6});
  EXPECT_TRUE(names(text, {"rate of out", "flow (", "model.txt:3", "sqrt(-"})) << text;
  text = describe_failure(tank, {}, Status::step_too_small, 1, std::array{1e-3, 0.6});
  EXPECT_TRUE(names(text, {"level changes fastest", "model.txt:1"})) << text;
}

TEST(OdeFailures, NameTheSwitchThatARunSticksTo) {
  const Case block = case_of("dx = v\ndv = -x - friction\nfriction = 0.3 * sign(v)",
                             "initial = {x = 1, v = 0}\ntime.end = 9");
  for (const double speed : {1e-9, 0.0, -1e-9}) {
    const std::string text = describe_failure(block, {}, Status::too_many_steps, 7, std::array{0.2, speed});
    EXPECT_NE(text.find("; the solution sticks to a switch in friction (model.txt:3"), std::string::npos)
        << text;
  }
  // Where the spring is stronger than the friction, the block merely turns round.
  EXPECT_EQ(describe_failure(block, {}, Status::too_many_steps, 3, std::array{-0.4, -1e-9}).find("sticks"),
            std::string::npos);
}

}  // namespace
}  // namespace fluvia::ode
