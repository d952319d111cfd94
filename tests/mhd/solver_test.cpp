#include <algorithm>
#include <numbers>
#include <numeric>

#include "mhd/cases.hpp"

// Each combination of axes, metric, scheme and precision is compiled anew, so these tests share a few.

namespace fluvia::mhd {
namespace {

using std::to_string;
using std::numbers::pi;

class Mhd : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(Mhd);

Case alfven_wave(const std::string& cells, Overrides keys = {}) {
  keys.insert({{"problem.name", "alfven"},
               {"physics.gamma", "4/3"},
               {"grid.cells", cells},
               {"grid.boundary", "periodic"}});
  return case_of(keys, unit_box);
}

/// The error in vz of the diagonal wave, whose speed is (3 - sqrt 5) / 2 (Del Zanna et al. 2007).
double diagonal_wave_error(device::Device& device, int n, double time, const std::string& cfl) {
  const std::string count = to_string(n);
  TestRun wave(alfven_wave("[" + count + "," + count + "," + count + "]", {{"scheme.cfl", cfl}}), device);
  const double speed = (3 - std::sqrt(5.0)) / 2;
  std::vector<double> exact;
  for (int cell = 0; cell < n * n * n; ++cell) {
    const int steps = cell % n + cell / n % n + cell / (n * n);
    exact.push_back(-speed * std::sqrt(2.0 / 3) *
                    std::sin(2 * pi * ((steps + 1.5) / n - std::sqrt(3.0) * speed * time)));
  }
  return relative_l1(wave.until(time)[Quantity::vz], exact);
}

Case torus(const std::string& cells, Overrides keys = {}) {
  return case_of(std::move(keys), {{"physics.metric", "kerr"},
                                   {"physics.spin", "0.9375"},
                                   {"physics.gamma", "4/3"},
                                   {"problem.name", "torus"},
                                   {"grid.cells", cells},
                                   {"grid.r", "[1.1, 50]"},
                                   {"grid.boundary", "outflow"}});
}

TEST_P(Mhd, TheAlfvenWaveTravelsAtItsSpeed) {
  EXPECT_LT(diagonal_wave_error(device(), 12, 0.1, "0.8"), 2e-3);
}

TEST_P(Mhd, ABlastBetweenWallsKeepsItsMassEnergyAndDivergence) {
  // The field passes through the walls of x, and runs along those of y.
  TestRun blast(case_of({{"grid.cells", "[13, 10, 6]"},
                         {"grid.boundary", R"({x = "reflecting", y = "reflecting", z = "periodic"})"},
                         {"initial.rho", "1"},
                         {"initial.p", "where(x*x + y*y + (z - 0.5)**2 < 0.2, 10, 1)"},
                         {"initial.Bx", "1"},
                         {"initial.Az", "0.1 * cos(pi*x) * sin(pi*y) * (2 + sin(2*pi*z))"}},
                        unit_box),
                device());
  const Integrals before = blast.solver.integrals();
  const device::Counters counters = device().counters();
  blast.until(0.3);
  EXPECT_EQ(device().counters().allocations, counters.allocations);
  EXPECT_EQ(device().counters().bytes_uploaded, counters.bytes_uploaded);
  EXPECT_LT(device().counters().bytes_downloaded - counters.bytes_downloaded, 2000);
  const Integrals after = blast.solver.integrals();
  EXPECT_GT(std::ranges::max(blast[Quantity::vy]), 0.1);
  EXPECT_GT(blast.solver.ledger().low_order, 0);
  EXPECT_NEAR(after.mass, 1, 1e-13);
  EXPECT_NEAR(after.energy / before.energy, 1, 1e-13);
  EXPECT_LT(after.divergence, 1e-12);
}

TEST_P(Mhd, AMagnetisedTorusKeepsItsDivergenceAndAccountsForItsMass) {
  TestRun disc(torus("[30, 20]", {{"problem.beta", "10"}}), device());
  EXPECT_NEAR(std::ranges::max(disc[Quantity::p]) / std::ranges::max(disc[Quantity::magnetic_pressure]), 10,
              1e-6);
  disc.until(2);
  EXPECT_GT(std::ranges::max(disc[Quantity::Bz]), 0) << "shear winds the field up";
  EXPECT_LT(disc.solver.integrals().divergence, 1e-12);
  EXPECT_GT(disc.solver.ledger().floors, 0);
  EXPECT_GT(disc.solver.ledger().mass.lost, 1e-9 * disc.solver.ledger().mass.initial);
  EXPECT_LT(disc.imbalance(), 1e-13);
  EXPECT_LT(disc.energy_imbalance(), 1e-12);
}

TEST_P(Mhd, ACellThatFailsIsRedoneAndNoEnergyIsAdded) {
  // The field holds a thousand times the heat.
  TestRun blast(case_of({{"grid.cells", "[14, 14, 4]"},
                         {"grid.boundary", "periodic"},
                         {"initial.rho", "1"},
                         {"initial.p", "where((x - 0.5)**2 + (y - 0.5)**2 < 0.03, 10, 0.003)"},
                         {"initial.Bx", "3"}},
                        unit_box),
                device());
  const Integrals before = blast.solver.integrals();
  blast.until(0.15);
  EXPECT_GT(blast.solver.ledger().retries, 0);
  EXPECT_NEAR(blast.solver.integrals().energy, before.energy, 2e-4 * (before.energy - 4.5));
  EXPECT_LT(blast.energy_imbalance(), 1e-13);
  EXPECT_LT(blast.solver.integrals().divergence, 1e-12);
}

TEST_F(MhdOnCpu, TheAlfvenWaveConvergesAtFifthOrder) {
  // The step shrinks as dx^(5/3), so that RK3 keeps up.
  EXPECT_GT(std::log2(diagonal_wave_error(device(), 16, 0.1, "0.8") /
                      diagonal_wave_error(device(), 32, 0.1, "0.5")),
            4.8);
}

TEST_F(MhdOnCpu, ARelativisticShockTubeHasItsExactPlateau) {
  // Problem 1 of Marti and Mueller, Living Rev. Relativ. 6 (2003) 7.
  TestRun tube(case_of({{"grid.cells", "400"},
                        {"grid.boundary", "outflow"},
                        {"initial.rho", "where(x < 0.5, 10, 1)"},
                        {"initial.p", "where(x < 0.5, 40/3, 1e-6)"}},
                       unit_box),
               device());
  tube.until(0.4);
  EXPECT_NEAR(tube[Quantity::p][280], 1.448, 0.005);
  EXPECT_NEAR(tube[Quantity::vx][280], 0.714, 0.002);
  EXPECT_NEAR(tube[Quantity::rho][323], 5.07, 0.05);
}

TEST_F(MhdOnCpu, AColdStreamFromAFixedBoundaryShocksAtAWall) {
  TestRun stream(case_of({{"grid.cells", "200"},
                          {"grid.boundary.x", R"(["reflecting", "fixed"])"},
                          {"initial.rho", "1"},
                          {"initial.p", "1e-4"},
                          {"initial.vx", "-sqrt(0.99)"}},
                         unit_box),
                 device());
  // At Lorentz factor W the gas is compressed by (gamma W + 1) / (gamma - 1) (Blandford and McKee 1976).
  EXPECT_NEAR(stream.until(1)[Quantity::rho][60], 26.5, 0.3);
  EXPECT_NEAR(stream.solver.ledger().mass.lost, -10 * std::sqrt(0.99), 1e-9);
  EXPECT_LT(stream.imbalance(), 1e-13);
}

TEST_F(MhdOnCpu, AFieldAlongAWallStaysAtRestDespiteRounding) {
  TestRun still(case_of({{"grid.cells", "20"},
                         {"grid.boundary", "reflecting"},
                         {"initial.rho", "1"},
                         {"initial.p", "1"},
                         {"initial.Bx", "cos(pi/2)"},
                         {"initial.By", "sin(pi/2)"}},
                        unit_box),
                device());
  EXPECT_LT(relative_l1(still.until(1)[Quantity::By], std::vector<double>(20, 1)), 1e-13);
}

TEST_F(MhdOnCpu, RepairsAreCountedWithTheMassThatTheyAdd) {
  TestRun parting(case_of({{"grid.cells", "100"},
                           {"grid.boundary", "outflow"},
                           {"initial.rho", "1"},
                           {"initial.p", "1e-3"},
                           {"initial.vx", "where(x < 0.5, -0.999, 0.999)"},
                           {"initial.Bx", "1"},
                           {"limits.rho", "0.01"},
                           {"limits.magnetisation", "10"}},
                          unit_box),
                  device());
  EXPECT_NEAR(std::ranges::min(parting.until(0.4)[Quantity::rho]), 1.0 / 10, 1e-12);
  EXPECT_GT(parting.solver.ledger().ceilings, 0);
  EXPECT_GT(parting.solver.ledger().mass.added, 1e-3);
  EXPECT_LT(parting.imbalance(), 1e-13);
  EXPECT_GT(parting.solver.ledger().energy.added, 0);
  EXPECT_LT(parting.energy_imbalance(), 1e-13);
  const std::vector<double> repairs = parting[Quantity::repairs];
  EXPECT_GE(std::reduce(repairs.begin(), repairs.end()), parting.solver.ledger().ceilings);
  EXPECT_GT(repairs[50], 0);
  EXPECT_EQ(repairs[0], 0);
}

TEST_F(MhdOnCpu, MichelAccretionHoldsItsProfileWithConvergingError) {
  const auto error = [&](int cells) {
    TestRun flow(case_of({{"physics.metric", "schwarzschild"},
                          {"physics.gamma", "4/3"},
                          {"problem.name", "michel"},
                          {"problem.field", "5"},
                          {"grid.cells", to_string(cells)},
                          {"grid.r", "[1.5, 20]"},
                          {"grid.boundary", "fixed"}}),
                 device());
    const std::vector<double> analytic = flow[Quantity::rho];
    const Integrals found = flow.until(50).solver.integrals();
    // At the sonic radius of 8, rho = 1 and u = 1/4.
    EXPECT_NEAR(found.accretion_rate / (4 * pi * 64 / 4), 1, 5e-3);
    EXPECT_NEAR(found.horizon_flux, 2 * pi * 5, 1e-9);
    return relative_l1(flow[Quantity::rho], analytic);
  };
  const double fine = error(128);
  EXPECT_LT(fine, 1e-4);
  EXPECT_GT(std::log2(error(64) / fine), 1.9);
}

TEST_F(MhdOnCpu, AnUnmagnetisedTorusStaysInEquilibrium) {
  const auto drift = [&](const std::string& cells) {
    TestRun disc(torus(cells), device());
    const std::vector<double> analytic = disc[Quantity::rho];
    return relative_l1(disc.until(30)[Quantity::rho], analytic);
  };
  const double fine = drift("[64, 48]");
  EXPECT_LT(fine, 0.01);
  EXPECT_GT(drift("[32, 24]") / fine, 3.5);
}

TEST_F(MhdOnCpu, AWaveInAMetricOfFormulasIsTheFlatOneInOtherCoordinates) {
  // The flat coordinate is s = x + sin(2 pi x) / (10 pi), and proper time runs at half the rate of t.
  TestRun wave(case_of({{"physics.metric", "formulas"},
                        {"physics.gamma", "4/3"},
                        {"grid.cells", "64"},
                        {"grid.boundary", "periodic"},
                        {"definitions.slope", "1 + 0.2*cos(2*pi*x)"},
                        {"definitions.phase", "2*pi*x + 0.2*sin(2*pi*x)"},
                        {"definitions.va", "(3 - sqrt(5))/2"},
                        {"metric.lapse", "0.5"},
                        {"metric.shift_x", "0.1/slope"},
                        {"metric.gxx", "slope**2"},
                        {"initial.rho", "1"},
                        {"initial.p", "1"},
                        {"initial.Bx", "1/slope"},
                        {"initial.By", "cos(phase)"},
                        {"initial.Bz", "sin(phase)"},
                        {"initial.vy", "-va*cos(phase)"},
                        {"initial.vz", "-va*sin(phase)"}},
                       unit_box),
               device());
  const double travelled = 2 * (0.5 * (3 - std::sqrt(5.0)) / 2 - 0.1);
  std::vector<double> exact;
  for (int cell = 0; cell < 64; ++cell) {
    const double angle = 2 * pi * (cell + 0.5) / 64;
    exact.push_back(std::sin(angle + 0.2 * std::sin(angle) - 2 * pi * travelled));
  }
  EXPECT_LT(relative_l1(wave.until(2)[Quantity::Bz], exact), 2e-5);
}

TEST_F(MhdOnCpu, NewtonianFlowRunsInSinglePrecisionWithAnotherScheme) {
  const Overrides scheme = {{"physics.equations", "newtonian"},
                            {"scheme.reconstruction", "wenoz"},
                            {"scheme.derivative_order", "4"},
                            {"scheme.runge_kutta", "2"},
                            {"scheme.cfl", "0.4"}};
  TestRun wave(alfven_wave("[32, 24]", scheme), device(), device::Precision::single);
  const std::vector<double> start = wave[Quantity::Bz];
  EXPECT_LT(relative_l1(wave.until(std::sqrt(0.5))[Quantity::Bz], start), 1e-3) << "one period at unit speed";

  Overrides keys = scheme;
  keys.insert({{"problem.name", "orszag_tang"}, {"grid.cells", "[40, 40]"}, {"grid.boundary", "periodic"}});
  TestRun vortex(case_of(keys, unit_box), device(), device::Precision::single);
  const double energy = vortex.solver.integrals().energy;
  EXPECT_NEAR(energy, 5 / (8 * pi) + 25 / (72 * pi) + 1 / (8 * pi), 1e-5);
  const std::vector<double> rho = vortex.until(0.5)[Quantity::rho];
  EXPECT_LT(relative_l1(rho, {rho.rbegin(), rho.rend()}), 1e-4)
      << "the vortex is symmetric under half a turn";
  EXPECT_NEAR(vortex.solver.integrals().energy / energy, 1, 1e-5);
  EXPECT_LT(vortex.solver.integrals().divergence, 1e-5);

  // The blast of Balsara and Spicer (1999), whose gas starts with an energy of 79.
  keys = scheme;
  keys.insert({{"grid.cells", "[50, 50]"},
               {"grid.boundary", "periodic"},
               {"physics.gamma", "1.4"},
               {"initial.rho", "1"},
               {"initial.p", "where((x - 0.5)**2 + (y - 0.5)**2 < 0.01, 1000, 0.1)"},
               {"initial.Bx", "28.2095"}});
  TestRun blast(case_of(keys, unit_box), device(), device::Precision::single);
  const double first = blast.solver.integrals().energy;
  EXPECT_NEAR(blast.until(0.01).solver.integrals().energy, first, 0.001 * 79);
}

}  // namespace
}  // namespace fluvia::mhd
