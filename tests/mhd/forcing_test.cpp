#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "mhd/cases.hpp"

// Fans, sources, sides of formulas, resistivity, scalars, stretching, poles and spheres, against exact
// solutions.

namespace fluvia::mhd {
namespace {

using std::numbers::pi;

class MhdTerms : public testing::DeviceTest {};
FLUVIA_ON_EVERY_DEVICE(MhdTerms);

/// The largest change of any primitive variable by t = 1, over the largest value, in a tube of 32 cells.
double change_in_tube(device::Device& device, Overrides keys) {
  TestRun tube(case_of(std::move(keys), {{"grid.cells", "32"},
                                         {"grid.x", "[-0.5, 0.5]"},
                                         {"grid.boundary", "outflow"},
                                         {"scheme.riemann", "hlld"},
                                         {"initial.rho", "1"},
                                         {"initial.p", "1"}}),
               device);
  const auto state = [&] {
    std::vector<double> all;
    for (int k = 0; k < primitive_planes; ++k)
      std::ranges::copy(tube[static_cast<Quantity>(k)], std::back_inserter(all));
    return all;
  };
  const std::vector<double> before = state();
  tube.until(1);
  const std::vector<double> after = state();
  double change = 0;
  for (std::size_t k = 0; k < after.size(); ++k) change = std::max(change, std::abs(after[k] - before[k]));
  return change / std::ranges::max(before);
}

TEST_F(MhdOnCpu, HlldHoldsAStationaryContact) {
  for (const char* equations : {"newtonian", "relativistic"}) {
    const double change = change_in_tube(device(), {{"physics.equations", equations},
                                                    {"initial.rho", "where(x < 0, 10, 1)"},
                                                    {"initial.vy", "0.7"},
                                                    {"initial.vz", "0.2"},
                                                    {"initial.Bx", "5"},
                                                    {"initial.By", "1"},
                                                    {"initial.Bz", "0.5"}});
    RecordProperty(equations, fmt::format("{:.1e}", change));
    EXPECT_LT(change, 1e-12) << equations;
  }
}

TEST_F(MhdOnCpu, HlldHoldsAStationaryRotationalDiscontinuity) {
  // The gas moves along the field at the speed of Alfven waves: B over the root of rho, or of rho h + B^2.
  for (const auto& [equations, inertia] : {std::pair{"newtonian", "1"}, {"relativistic", "3.5 + 3.25"}}) {
    const double change = change_in_tube(device(), {{"physics.equations", equations},
                                                    {"definitions.inertia", inertia},
                                                    {"definitions.angle", "where(x < 0, 0, 2)"},
                                                    {"initial.Bx", "1.5"},
                                                    {"initial.By", "cos(angle)"},
                                                    {"initial.Bz", "sin(angle)"},
                                                    {"initial.vx", "1.5 / sqrt(inertia)"},
                                                    {"initial.vy", "cos(angle) / sqrt(inertia)"},
                                                    {"initial.vz", "sin(angle) / sqrt(inertia)"}});
    RecordProperty(equations, fmt::format("{:.1e}", change));
    EXPECT_LT(change, 1e-12) << equations;
  }
}

/// A patch of a Keplerian disc that turns at unit rate, with x outwards and z upwards. The fastest mode of
/// Balbus and Hawley, ApJ 376 (1991) 214, has k v_A = sqrt(15 / 16) and grows at 3/4. The noise that starts
/// it is no eigenmode, and the sides carry the shear on.
TEST_P(MhdTerms, TheMagnetorotationalInstabilityGrowsAtItsLinearRate) {
  TestRun sheet(case_of({{"physics.equations", "newtonian"},
                         {"scheme.riemann", "hlld"},
                         {"grid.cells", "[4, 1, 32]"},
                         {"grid.x", "[-0.25, 0.25]"},
                         {"grid.z", "[0, 1]"},
                         {"grid.boundary", R"({x = "formulas", z = "periodic"})"},
                         {"boundaries.x_min.vy", "vy - 3 * (x + 0.25)"},
                         {"boundaries.x_max.vy", "vy - 3 * (x - 0.25)"},
                         {"sources.potential", "-1.5 * x * x"},
                         {"sources.gx", "2 * vy"},
                         {"sources.gy", "-2 * vx"},
                         {"initial.rho", "1"},
                         {"initial.p", "0.1"},
                         {"initial.vx", "1e-8 * sin(2 * pi * z)"},
                         {"initial.vy", "-1.5 * x"},
                         {"initial.Bz", "sqrt(15 / 16) / (2 * pi)"}}),
                device());
  const auto amplitude_at = [&](double time) { return std::ranges::max(sheet.until(time)[Quantity::Bx]); };
  const double early = amplitude_at(10);
  const double rate = std::log(amplitude_at(14) / early) / 4;
  RecordProperty("rate", fmt::format("{:.5f}", rate));
  EXPECT_NEAR(rate, 0.75, 0.002);
  EXPECT_LT(sheet.solver.integrals().divergence, 1e-12);
  EXPECT_LT(sheet.energy_imbalance(), 1e-12);
}

/// A field that is its own curl exerts no force, and so only decays, at eta k^2. It heats the gas as it does.
TEST_P(MhdTerms, AFieldDecaysAndAScalarTravelsOnAStretchedGrid) {
  TestRun box(case_of({{"physics.equations", "newtonian"},
                       {"physics.resistivity", "0.01"},
                       {"physics.scalars", R"(["dye", "even"])"},
                       {"grid.cells", "[32, 32]"},
                       {"grid.boundary", "periodic"},
                       {"grid.stretch.x", "s + 0.05 * sin(2 * pi * s)"},
                       {"definitions.phase", "2 * pi * (x + y)"},
                       {"initial.rho", "1"},
                       {"initial.p", "1"},
                       {"initial.vx", "1"},
                       {"initial.Az", "sin(phase) / (2 * pi * sqrt(2))"},
                       {"initial.Bz", "sin(phase)"},
                       {"initial.dye", "cos(phase)"},
                       {"initial.even", "3"}},
                      unit_box),
              device());
  box.until(0.25);
  const double left = std::exp(-0.01 * 8 * pi * pi * 0.25);
  std::vector<double> field;
  std::vector<double> dye;
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column) {
      const double s = (column + 0.5) / 32;
      const double phase = 2 * pi * (s + 0.05 * std::sin(2 * pi * s) - 0.25 + (row + 0.5) / 32);
      field.push_back(left * std::sin(phase));
      dye.push_back(std::cos(phase));
    }
  }
  EXPECT_LT(relative_l1(box[Quantity::Bz], field), 1e-3);
  EXPECT_LT(relative_l1(box[Quantity::p], std::vector(field.size(), 1 + (1 - left * left) / 3)), 1e-3);
  EXPECT_LT(relative_l1(box.solver.scalar_values(0), dye), 1e-3);
  EXPECT_LT(relative_l1(box.solver.scalar_values(1), std::vector(dye.size(), 3.0)), 1e-13);
  EXPECT_LT(box.energy_imbalance(), 1e-13);
  EXPECT_LT(box.solver.integrals().divergence, 1e-12);
}

/// A stream across the axis of a cylinder, in a field that is oblique to it. Twice the radius of that field
/// threads a ring, in and out together.
TEST_P(MhdTerms, AStreamCrossesThePolarAxis) {
  constexpr int rings = 16;
  constexpr int spokes = 32;
  TestRun stream(case_of({{"physics.equations", "newtonian"},
                          {"physics.metric", "formulas"},
                          {"metric.gyy", "x**2"},
                          {"grid.cells", fmt::format("[{}, {}]", rings, spokes)},
                          {"grid.x", "[0, 1]"},
                          {"grid.y", "[0, '2*pi']"},
                          {"grid.boundary", R"({x = "fixed", y = "periodic"})"},
                          {"spheres.radius", "x"},
                          {"spheres.radii", "[0.6]"},
                          {"initial.rho", "1"},
                          {"initial.p", "1"},
                          {"initial.vx", "cos(y)"},
                          {"initial.vy", "-sin(y) / x"},
                          {"initial.Az", "0.5 * x * sin(y - 1)"}}),
                 device());
  stream.until(0.2);
  for (const double density : stream[Quantity::rho]) ASSERT_NEAR(density, 1, 0.02);
  const Integrals now = stream.solver.integrals();
  EXPECT_NEAR(now.spheres[0][0], 0, 0.01);
  EXPECT_NEAR(now.spheres[0][2], 2 * 0.6 * 0.5, 0.01);
  EXPECT_LT(now.divergence, 1e-12);
  EXPECT_LT(stream.imbalance(), 1e-13);
}

}  // namespace
}  // namespace fluvia::mhd
