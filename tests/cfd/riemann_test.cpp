#include "cfd/physics/riemann.hpp"

#include <gtest/gtest.h>

#include "cfd/physics/boundary.hpp"

namespace fluvia::cfd {
namespace {

using Conserved = Array<double, 4>;
constexpr Gas<double> air{.gamma = 1.4};
constexpr Array<double, 2> eastward{{1, 0}};

Conserved air_at(double density, double u, double v, double pressure) {
  return conserved(air, density, Array<double, 2>{{u, v}}, pressure);
}

std::vector<Conserved> upwind_fluxes(const Conserved& west, const Conserved& east) {
  return {common_flux<Riemann::hll>(air, west, east, eastward),
          common_flux<Riemann::hllc>(air, west, east, eastward),
          common_flux<Riemann::roe>(air, west, east, eastward),
          common_flux<Riemann::roem>(air, west, east, eastward),
          common_flux<Riemann::exact>(air, west, east, eastward)};
}

TEST(RiemannSolvers, SupersonicFlowTakesTheFluxFromUpstream) {
  for (const Conserved& flux : upwind_fluxes(air_at(2, 3, 1, 1), air_at(1.5, 3.2, -1, 0.8))) {
    EXPECT_NEAR(flux[0], 6, 1e-13);
    EXPECT_NEAR(flux[1], 19, 1e-13);
    EXPECT_NEAR(flux[2], 6, 1e-13);
    EXPECT_NEAR(flux[3], 3 * (3.5 + 10), 1e-13);
  }
}

TEST(RiemannSolvers, AMirroredProblemHasTheMirroredFlux) {
  const auto fluxes = upwind_fluxes(air_at(1, 0.2, 0.1, 1), air_at(0.25, -0.1, 0.3, 0.9));
  const auto mirrored = upwind_fluxes(air_at(0.25, 0.1, 0.3, 0.9), air_at(1, -0.2, 0.1, 1));
  for (std::size_t k = 0; k < fluxes.size(); ++k) {
    for (int v = 0; v < 4; ++v) EXPECT_NEAR(fluxes[k][v], v == 1 ? mirrored[k][v] : -mirrored[k][v], 1e-14);
  }
}

/// The states on both sides of a standing shock at Mach 2, from the relations of Rankine and Hugoniot.
TEST(RiemannSolvers, RoesFluxHoldsAShockButNotItsReverse) {
  const Conserved ahead = air_at(1.4, 2, 0, 1);
  const Conserved behind = air_at(1.4 * 8 / 3, 0.75, 0, 4.5);
  EXPECT_NEAR(common_flux<Riemann::roe>(air, ahead, behind, eastward)[0], 2.8, 1e-13);
  EXPECT_GT(common_flux<Riemann::roe>(air, behind, ahead, eastward)[0], 3);
}

/// The star states of tests 1 and 3 in table 4.3 of Toro, Riemann Solvers and Numerical Methods for Fluid
/// Dynamics.
TEST(RiemannSolvers, TheExactFluxIsThatOfTheStarState) {
  const Conserved sod =
      common_flux<Riemann::exact>(air, air_at(1, 0, 0, 1), air_at(0.125, 0, 0, 0.1), eastward);
  EXPECT_NEAR(sod[0], 0.42632 * 0.92745, 1e-5);
  EXPECT_NEAR(sod[1] - sod[0] * 0.92745, 0.30313, 1e-5);
  const Conserved blast =
      common_flux<Riemann::exact>(air, air_at(1, 0, 0, 1000), air_at(1, 0, 0, 0.01), eastward);
  EXPECT_NEAR(blast[0], 0.57506 * 19.5975, 2e-4);
  EXPECT_NEAR(blast[1] - blast[0] * 19.5975, 460.894, 2e-3);
}

TEST(RiemannSolvers, NothingCrossesAnExactVacuum) {
  const Conserved flux = common_flux<Riemann::exact>(air, air_at(1, -9, 0, 1), air_at(1, 9, 0, 1), eastward);
  for (int v = 0; v < 4; ++v) EXPECT_NEAR(flux[v], 0, 1e-14);
}

TEST(RiemannSolvers, RoeMHoldsAContactAndKeepsTheTotalEnthalpy) {
  EXPECT_NEAR(common_flux<Riemann::roem>(air, air_at(1, 0, 0, 1), air_at(0.1, 0, 0, 1), eastward)[0], 0,
              1e-14);
  // 3.5 p / rho + u^2 / 2 is 4 on both sides.
  const Conserved flux =
      common_flux<Riemann::roem>(air, air_at(1, 1, 0, 1), air_at(0.875, 0, 0, 1), eastward);
  EXPECT_NEAR(flux[3], 4 * flux[0], 1e-14);
}

TEST(RiemannSolvers, NoGasCrossesAHotWallThatSlides) {
  const Conserved gas = air_at(1, 0.1, 0.2, 1);
  const Condition<double, 4> wall{air, BoundaryKind::isothermal_wall, {{5, 0, 0.5, 0}}, eastward};
  EXPECT_NEAR(common_flux<Riemann::rusanov>(air, gas, wall.ghost({air, gas}), eastward)[0], 0, 1e-15);
  for (const Conserved& flux : upwind_fluxes(gas, wall.sealed_ghost({air, gas})))
    EXPECT_NEAR(flux[0], 0, 1e-15);
}

TEST(RiemannSolvers, RoeMIsContinuousWhereTheGasComesToRest) {
  const auto mass_flux = [](double speed) {
    return common_flux<Riemann::roem>(air, air_at(1, speed, 0, 1), air_at(0.5, speed, 0, 0.8), eastward)[0];
  };
  EXPECT_NEAR(mass_flux(0), mass_flux(1e-17), 1e-12);
}

}  // namespace
}  // namespace fluvia::cfd
