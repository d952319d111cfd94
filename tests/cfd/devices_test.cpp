#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "base/files.hpp"
#include "fluvia/solvers.hpp"
#include "support/support.hpp"

namespace fluvia::cfd {
namespace {

/// A column of squares from y = 0 to 1, periodic in x, between the boundaries "low" and "high".
std::string column_mesh(int cells) {
  std::string nodes;
  std::string elements = fmt::format("1 1 2 1 1 1 2\n2 1 2 2 2 {} {}\n", 2 * cells + 1, 2 * cells + 2);
  for (int n = 0; n < 2 * cells + 2; ++n) {
    const int row = n / 2;
    nodes += fmt::format("{} {} {} 0\n", n + 1, 1.0 * (n % 2) / cells, 1.0 * row / cells);
  }
  for (int c = 0; c < cells; ++c) {
    elements += fmt::format("{0} 1 2 3 3 {3} {5}\n{1} 1 2 4 4 {4} {6}\n{2} 3 2 5 5 {3} {4} {6} {5}\n",
                            3 * c + 3, 3 * c + 4, 3 * c + 5, 2 * c + 1, 2 * c + 2, 2 * c + 3, 2 * c + 4);
  }
  return fmt::format(
      "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n5\n1 1 \"low\"\n1 2 \"high\"\n"
      "1 3 \"periodic_0_l\"\n1 4 \"periodic_0_r\"\n2 5 \"fluid\"\n$EndPhysicalNames\n"
      "$Nodes\n{}\n{}$EndNodes\n$Elements\n{}\n{}$EndElements\n",
      2 * cells + 2, nodes, 3 * cells + 2, elements);
}

class Flows : public testing::DeviceTest {
 protected:
  /// Density, velocity and pressure at one height, at the end of a run.
  std::vector<double> last_sample(int cells, double height, const std::string& sections) {
    const TemporaryFolder folder;
    write_file(folder.path() / "column.msh", column_mesh(cells));
    write_file(
        folder.path() / "case.ini",
        sections + fmt::format("[solver-interfaces-line]\nflux-pts = gauss-legendre\n[solver-elements-quad]\n"
                               "soln-pts = gauss-legendre\n[soln-plugin-sampler]\nnsteps = 1\nfile = probe\n"
                               "samp-pts = [(0.001, {})]\n",
                               height));
    simulate(folder.path() / "column.msh", folder.path() / "case.ini",
             {.out = folder.path() / "out", .device = GetParam(), .threads = 1, .quiet = true});
    const std::string table = read_file(folder.path() / "out" / "probe.csv");
    std::istringstream row(table.substr(table.rfind('\n', table.size() - 2)));
    std::vector<double> values;
    for (std::string field; std::getline(row, field, ',');) values.push_back(std::stod(field));
    return {values.begin() + 3, values.end()};
  }
};

const std::string couette_flow = R"([constants]
gamma = 1.4
mu = 0.2
Pr = 0.7
[solver]
system = navier-stokes
order = 2
shock-capturing = artificial-viscosity
[solver-artificial-viscosity]
max-artvisc = 0.01
s0 = 0.1
kappa = 1
[solver-interfaces]
riemann-solver = rusanov
ldg-beta = 0.5
ldg-tau = 0.1
[soln-bcs-low]
type = no-slp-isot-wall
cpTw = 3.5
[soln-bcs-high]
type = no-slp-isot-wall
cpTw = 3.5
u = 0.5
[soln-ics]
rho = 1
u = 0
v = 0
p = 1
[solver-time-integrator]
)";

/// `flow` is the state at y = 0.4.
void expect_couette_profile(const std::vector<double>& flow) {
  EXPECT_NEAR(flow[1], 0.5 * 0.4, 1e-4);
  // Friction heats the middle by Pr U^2 y (1 - y) / 2, which is 0.021.
  EXPECT_NEAR(3.5 * flow[3] / flow[0], 3.5 + 0.7 * 0.25 * 0.4 * 0.6 / 2, 2e-4);
}

TEST_P(Flows, CouetteFlowReachesItsAnalyticProfile) {
  expect_couette_profile(last_sample(
      3, 0.4,
      couette_flow + "scheme = rk34\ncontroller = pi\natol = 1e-7\nrtol = 1e-7\ntend = 6\ndt = 0.1\n"));
}

TEST_P(Flows, ImplicitStepsFindCouetteFlow) {
  expect_couette_profile(last_sample(3, 0.4, couette_flow + "formulation = steady\nsteady-tol = 1e-5\n"));
}

TEST_P(Flows, SodsTubeReachesTheExactStarState) {
  const auto flow = last_sample(40, 0.58, R"([constants]
gamma = 1.4
[solver]
system = euler
order = 2
shock-capturing = entropy-filter
[solver-time-integrator]
scheme = tvd-rk3
tend = 0.2
dt = 0.001
[solver-interfaces]
riemann-solver = hllc
[soln-bcs-low]
type = slp-adia-wall
[soln-bcs-high]
type = slp-adia-wall
[soln-ics]
rho = where(y < 0.5, 1, 0.125)
u = 0
v = 0
p = where(y < 0.5, 1, 0.1)
)");
  // Table 4.3 of Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics.
  EXPECT_NEAR(flow[0], 0.42632, 0.01);
  EXPECT_NEAR(flow[2], 0.92745, 0.02);
  EXPECT_NEAR(flow[3], 0.30313, 0.01);
}

FLUVIA_ON_EVERY_DEVICE(Flows);

}  // namespace
}  // namespace fluvia::cfd
