#include <fmt/core.h>

#include <cmath>

#include "ode/case_files.hpp"
#include "ode/scheme/spec.hpp"

namespace fluvia::ode {
namespace {

/// Diffusion along a rod, from its slowest mode.
Case rod(int n) {
  std::string equations = fmt::format("u0 = 0\nu{} = 0\n", n + 1);
  std::string keys = "time.end = 0.1\nsweep.D = [1, 3]\nsolver.method = 'rodas5p'\n[initial]\n";
  for (int i = 1; i <= n; ++i) {
    equations +=
        fmt::format("u{0}' = D * {3} * (u{1} - 2 * u{0} + u{2})\n", i, i - 1, i + 1, (n + 1) * (n + 1));
    keys += fmt::format("u{} = {}\n", i, std::sin(M_PI * i / (n + 1)));
  }
  return case_of(equations, keys);
}

TEST(LargeModel, GivesTheCompilerNoMoreCodeAsItGrows) {
  const auto code_size = [](int n) {
    const Case problem = rod(n);
    Tape tape;
    return write_spec(problem, *problem.stepping.method, false, tape).size();
  };
  EXPECT_LT(code_size(1000), 1.05 * code_size(500));
}

class LargeModels : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(LargeModels);

TEST_P(LargeModels, AreInterpreted) {
  constexpr int n = most_compiled_states + 1;
  const Solved solved(device(), rod(n));
  const double rate = std::pow(2 * (n + 1) * std::sin(M_PI / 2 / (n + 1)), 2);
  for (int run = 0; run < solved.runs; ++run) {
    EXPECT_NEAR(solved.state(run, n / 2), std::exp(-0.1 * rate * solved.swept(run, 0)), 1e-6);
    EXPECT_LT(solved.final(run, FinalColumn::steps), 50);
  }
}

}  // namespace
}  // namespace fluvia::ode
