#include <fmt/core.h>

#include "mhd/cases.hpp"

// Strong shocks between states that satisfy the relativistic jump conditions.

namespace fluvia::mhd {
namespace {

/// Each key of `[initial]` with its values before and after x = `place`.
using Jumps = std::map<std::string, std::pair<double, double>>;

Case tube_of(double place, const Jumps& jumps, Overrides keys) {
  for (const auto& [name, sides] : jumps)
    keys["initial." + name] = fmt::format("where(x < {}, {}, {})", place, sides.first, sides.second);
  keys.insert({{"grid.cells", "400"}, {"grid.boundary", "outflow"}});
  return case_of(keys, unit_box);
}

/// The mean relative error of the cells from `first` up to `end`.
double plateau_error(const std::vector<double>& values, int first, int end, double exact) {
  return relative_l1({values.begin() + first, values.begin() + end}, std::vector<double>(end - first, exact));
}

TEST_F(MhdOnCpu, AStrongFastShockLeavesNoRinging) {
  TestRun tube(tube_of(0.8,
                       {{"rho", {1, 11.5912764477456}},
                        {"p", {0.5, 43.900894950318}},
                        {"vx", {0.992277876713668, 0.440462790658685}},
                        {"vy", {0, 0.229675665022932}},
                        {"By", {12, 21.5183690601315}},
                        {"Bx", {6, 6}}},
                       {{"physics.gamma", "4/3"}}),
               device());
  tube.until(1.25);  // The shock is now at x = 0.3.
  EXPECT_LT(plateau_error(tube[Quantity::p], 130, 280, 43.900894950318), 1e-3);
  EXPECT_LT(plateau_error(tube[Quantity::By], 130, 280, 21.5183690601315), 1e-3);
}

TEST_F(MhdOnCpu, ASlowlyMovingShockKeepsItsSpeed) {
  TestRun tube(tube_of(0.8,
                       {{"rho", {1, 6.11398990221355}},
                        {"p", {1, 30.9815154571969}},
                        {"vx", {0.98058067569092, 0.610015404464419}},
                        {"vy", {0, 0.0846112718262336}},
                        {"By", {3, 5.04240766026522}},
                        {"Bx", {4, 4}}},
                       {}),
               device());
  tube.until(5);  // It moves at -0.1.
  EXPECT_LT(plateau_error(tube[Quantity::p], 0, 115, 1), 1e-3);
  EXPECT_LT(plateau_error(tube[Quantity::p], 126, 400, 30.9815154571969), 5e-3);
}

TEST_F(MhdOnCpu, ColdGasThatHitsAWallHasAnEvenPressure) {
  TestRun stream(case_of({{"physics.gamma", "4/3"},
                          {"grid.cells", "200"},
                          {"grid.boundary.x", R"(["reflecting", "outflow"])"},
                          {"initial.rho", "1"},
                          {"initial.p", "1e-4"},
                          {"initial.vx", "-sqrt(0.99)"}},
                         unit_box),
                 device());
  // At Lorentz factor W, p = (gamma W + 1) (W - 1) (Blandford and McKee 1976).
  EXPECT_LT(plateau_error(stream.until(1.49)[Quantity::p], 20, 80, 129), 1e-3);
  EXPECT_NEAR(stream.solver.ledger().inflow, 1.49 * 10 * std::sqrt(0.99), 1e-9);
}

TEST_F(MhdOnCpu, CollidingFlowsHaveTheirExactPlateau) {
  // Problem 4 of Balsara, ApJS 132 (2001) 83, by the exact solver of Giacomazzo and Rezzolla (2006).
  TestRun tube(tube_of(0.5,
                       {{"rho", {1, 1}},
                        {"p", {0.1, 0.1}},
                        {"vx", {0.999, -0.999}},
                        {"Bx", {10, 10}},
                        {"By", {7, -7}},
                        {"Bz", {7, -7}}},
                       {}),
               device());
  EXPECT_LT(plateau_error(tube.until(0.4)[Quantity::p], 235, 290, 855.77), 5e-3);
}

}  // namespace
}  // namespace fluvia::mhd
