#include <fmt/core.h>

#include <cmath>

#include "device/open_device.hpp"
#include "ode/case_files.hpp"

namespace fluvia::ode {
namespace {

// A spiral towards the unit circle, turning ever faster: r' = r (1 - r^2) and angle' = 1 + t.
constexpr const char* spiral = "g = 1 - x*x - y*y\ndx = g*x - (1 + t)*y\ndy = g*y + (1 + t)*x";
constexpr const char* spiral_case =
    "initial = {x = 0.5, y = 0}\ntime.end = 2\noutput = {save = ['x'], every = 0.007}";

double exact_x(double t) { return std::cos(t + t * t / 2) / std::sqrt(1 + 3 * std::exp(-2 * t)); }
double exact_y(double t) { return std::sin(t + t * t / 2) / std::sqrt(1 + 3 * std::exp(-2 * t)); }

double final_error(const Solved& solved) {
  EXPECT_EQ(solved.status(0), Status::ok);
  return std::hypot(solved.state(0, 0) - exact_x(2), solved.state(0, 1) - exact_y(2));
}

double series_error(const Solved& solved) {
  EXPECT_EQ(solved.final(0, FinalColumn::samples), 286);
  double error = 0;
  for (int k = 0; k < 286; ++k) error = std::max(error, std::abs(solved.series[k] - exact_x(0.007 * k)));
  return error;
}

/// The reference device compiles fastest.
class EveryMethod : public ::testing::TestWithParam<std::string> {
 protected:
  Solved solve(Overrides overrides) const {
    overrides["solver.method"] = GetParam();
    return {*device_, case_of(spiral, spiral_case, overrides)};
  }

 private:
  std::unique_ptr<device::Device> device_ = device::open_device("reference");
};

TEST_P(EveryMethod, ConvergesAtItsOrder) {
  const Method& method = find_method(GetParam());
  const auto with_steps = [&](int steps) {
    return solve({{"solver.step", fmt::format("{}", 2.0 / steps)},
                  {"solver.rtol", "1e-13"},
                  {"solver.atol", "1e-13"}});
  };
  const int steps = method.order > 5 ? 12 : 80;
  const Solved coarse = with_steps(steps);
  const Solved fine = with_steps(2 * steps);
  EXPECT_EQ(fine.final(0, FinalColumn::steps), 2 * steps);
  const double observed = std::log2(final_error(coarse) / final_error(fine));
  EXPECT_GT(observed, method.order - 0.3);
  EXPECT_LT(observed, method.order + 1);
  EXPECT_GT(std::log2(series_error(coarse) / series_error(fine)),
            std::min(method.order, method.dense_order + 1) - 0.6);
}

INSTANTIATE_TEST_SUITE_P(Methods, EveryMethod, ::testing::ValuesIn(method_names()),
                         [](const auto& test) { return test.param; });

TEST(StepControl, MeetsTheToleranceWithEveryControllerAndFamily) {
  const auto device = device::open_device("reference");
  const std::pair<const char*, const char*> choices[] = {
      {"dopri5", "i"}, {"dop853", "pi"}, {"esdirk4", "pid"}, {"radau5", "gustafsson"}};
  for (const auto& [method, controller] : choices) {
    double steps = 0;
    for (const double tolerance : {1e-5, 1e-9}) {
      const std::string text = fmt::format("{}", tolerance);
      const Solved solved(*device, case_of(spiral, spiral_case,
                                           {{"solver.method", method},
                                            {"solver.controller", controller},
                                            {"solver.rtol", text},
                                            {"solver.atol", text}}));
      EXPECT_LT(final_error(solved), 10 * tolerance) << method;
      EXPECT_GT(solved.final(0, FinalColumn::steps), steps) << method;
      steps = solved.final(0, FinalColumn::steps);
      EXPECT_LT(solved.final(0, FinalColumn::rejected_steps), 3 + steps / 5) << method;
    }
    EXPECT_LT(steps, 500) << method;
  }
}

}  // namespace
}  // namespace fluvia::ode
