#include <fmt/core.h>

#include <cmath>
#include <numbers>

#include "device/open_device.hpp"
#include "ode/case_files.hpp"
#include "ode/scheme/spec.hpp"

namespace fluvia::ode {
namespace {

/// Stiff diffusion on a periodic square of cells, from a slow wave plus the fastest one.
void check_diffusion(int side, const Overrides& overrides, bool krylov) {
  const auto cell = [&](int i, int j) {
    return fmt::format("u{}", (i + side) % side * side + (j + side) % side);
  };
  const double k = 2 * std::numbers::pi / side;
  const auto slow = [&](int i, int j) { return std::cos(k * i) * std::sin(k * j); };
  std::string equations;
  std::string rest = "time.end = 0.01\n";
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      equations += fmt::format("d{0} = 100 * ({1} + {2} + {3} + {4} - 4 * {0})\n", cell(i, j), cell(i - 1, j),
                               cell(i + 1, j), cell(i, j - 1), cell(i, j + 1));
      rest += fmt::format("initial.{} = {}\n", cell(i, j), slow(i, j) + (i + j) % 2);
    }
  }
  const Case problem = case_of(equations, rest, overrides);
  EXPECT_EQ(write_spec(problem, *problem.stepping.method, false).find("krylov = true") != std::string::npos,
            krylov);
  const Solved solved(*device::open_device("reference"), problem);
  ASSERT_EQ(solved.status(0), Status::ok);
  EXPECT_LT(solved.final(0, FinalColumn::steps), 80);
  for (int i = 0; i < side; ++i) {
    for (int j = 0; j < side; ++j) {
      const double exact =
          0.5 + slow(i, j) * std::exp(4 * (std::cos(k) - 1)) + ((i + j) % 2 - 0.5) * std::exp(-8);
      EXPECT_NEAR(solved.state(0, i * side + j), exact, 1e-5);
    }
  }
}

TEST(LinearSolvers, FactorsFillIn) { check_diffusion(4, {{"solver.method", "radau5"}}, false); }

TEST(LinearSolvers, KrylovServesRealAndComplexShifts) {
  check_diffusion(4, {{"solver.method", "radau5"}, {"solver.linear_solver", "krylov"}}, true);
}

TEST(LinearSolvers, LargeSystemsTurnToKrylov) { check_diffusion(16, {{"solver.method", "rodas4"}}, true); }

}  // namespace
}  // namespace fluvia::ode
