#include <fmt/core.h>

#include <algorithm>

#include "mhd/cases.hpp"

namespace fluvia::mhd {
namespace {

double largest_gap(const std::vector<double>& values, double exact) {
  const auto [low, high] = std::ranges::minmax(values);
  return std::max(exact - low, high - exact);
}

Case newtonian_sphere(Overrides keys) {
  return case_of(std::move(keys), {{"physics.equations", "newtonian"},
                                   {"physics.metric", "formulas"},
                                   {"metric.gyy", "x**2"},
                                   {"metric.gzz", "(x*sin(y))**2"},
                                   {"grid.y", "[0, 'pi']"},
                                   {"initial.rho", "1"},
                                   {"initial.p", "1"}});
}

TEST_F(MhdOnCpu, OutflowRoundABlackHoleAdmitsNoGas) {
  TestRun flow(case_of({{"physics.metric", "schwarzschild"},
                        {"physics.gamma", "4/3"},
                        {"problem.name", "michel"},
                        {"grid.cells", "64"},
                        {"grid.r", "[1.8, 20]"},
                        {"grid.boundary", "outflow"}}),
               device());
  for (int time = 20; time <= 200; time += 20) {
    const double before = flow.solver.integrals().mass;
    EXPECT_LT(flow.until(time).solver.integrals().mass, before);
  }
  EXPECT_EQ(flow.solver.ledger().inflow, 0);
  EXPECT_LT(flow.imbalance(), 1e-13);
}

TEST_F(MhdOnCpu, FixedSidesHoldTheField) {
  // The stream carries the field of the side x < 0 into the grid.
  TestRun stream(case_of({{"grid.cells", "50"},
                          {"grid.boundary.x", R"(["fixed", "outflow"])"},
                          {"initial.rho", "1"},
                          {"initial.p", "0.01"},
                          {"initial.vx", "0.9"},
                          {"initial.By", "where(x < 0, 0.2, 0)"},
                          {"initial.Ay", "0.3 * min(x, 0)"}},
                         unit_box),
                 device());
  stream.until(3);
  EXPECT_LT(largest_gap(stream[Quantity::By], 0.2), 1e-6);
  EXPECT_LT(largest_gap(stream[Quantity::Bz], 0.3), 1e-6);
}

TEST_F(MhdOnCpu, AFieldAlongThePolarAxisConverges) {
  const auto error = [&](int cells) {
    TestRun shell(newtonian_sphere({{"grid.cells", fmt::format("[{}, {}]", cells, cells)},
                                    {"grid.x", "[1, 2]"},
                                    {"grid.boundary", R"({x = "fixed", y = "axis"})"},
                                    {"initial.Az", "0.5 * (x*sin(y))**2"}}),
                  device());
    return largest_gap(shell.until(0.5)[Quantity::p], 1);
  };
  const double fine = error(64);
  EXPECT_LT(fine, 2e-3);
  EXPECT_GT(error(32) / fine, 2);
}

TEST_F(MhdOnCpu, GasRestsInASphereFromItsCentre) {
  TestRun ball(
      newtonian_sphere({{"grid.cells", "[12, 8]"}, {"grid.x", "[0, 1]"}, {"grid.boundary", "outflow"}}),
      device());
  EXPECT_LT(largest_gap(ball.until(0.5)[Quantity::p], 1), 1e-13);
  EXPECT_TRUE(testing::fails_with(
      [] {
        newtonian_sphere({{"grid.cells", "[12, 8]"}, {"grid.x", "[0, 1]"}, {"grid.boundary", "periodic"}});
      },
      {"the metric vanishes"}));
}

TEST_F(MhdOnCpu, AFieldThroughTheCentreOfASphereConverges) {
  const auto error = [&](int cells) {
    TestRun ball(newtonian_sphere({{"grid.cells", fmt::format("[{}, {}]", cells, cells)},
                                   {"grid.x", "[0, 1]"},
                                   {"grid.boundary", "fixed"},
                                   {"initial.Az", "0.5 * (x*sin(y))**2"}}),
                 device());
    return largest_gap(ball.until(0.2)[Quantity::p], 1);
  };
  const double fine = error(32);
  EXPECT_LT(fine, 0.01);
  EXPECT_GT(error(8) / fine, 4);
}

TEST_F(MhdOnCpu, AScrewPinchConvergesOnItsAxis) {
  // B_phi = r, with the pressure that balances it: p + Bz^2 / 2 + r^2 is constant.
  const auto drift = [&](int cells) {
    TestRun pinch(case_of({{"physics.equations", "newtonian"},
                           {"physics.metric", "formulas"},
                           {"metric.gyy", "x**2"},
                           {"grid.cells", std::to_string(cells)},
                           {"grid.x", "[0, 1]"},
                           {"grid.boundary.x", R"(["axis", "fixed"])"},
                           {"initial.rho", "1"},
                           {"initial.p", "2 - x*x"},
                           {"initial.By", "1"},
                           {"initial.Bz", "1"}}),
                  device());
    EXPECT_NEAR(pinch.solver.integrals().mass, 0.5, 1e-14);
    return largest_gap(pinch.until(1)[Quantity::vx], 0);
  };
  const double fine = drift(64);
  EXPECT_LT(fine, 2e-4);
  EXPECT_GT(drift(32) / fine, 3);
}

}  // namespace
}  // namespace fluvia::mhd
