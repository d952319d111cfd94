#include "mhd/physics/riemann.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "mhd/physics/recovery.hpp"

namespace fluvia::mhd {
namespace {

using State = Primitive<double>;

constexpr Gas<double> monatomic{.gamma = 5.0 / 3, .heat_for_pressure = 2.5};
constexpr FlatMetric<double> flat_space;

State moving_at(double density, double pressure, Vector<double> velocity, const Vector<double>& field) {
  const double lorentz = 1 / std::sqrt(1 - dot(velocity, velocity));
  for (int i = 0; i < 3; ++i) velocity[i] *= lorentz;
  return {density, pressure, velocity, field};
}

/// How far the solver's flux across x is from that of the state `upwind` alone.
template <Riemann solver, bool relativistic, class Metric>
double flux_error(const Sides<State>& states, const State& upwind, const Metric& metric) {
  const FaceFlux<double> found = resolve_fan<solver, relativistic, 0>(states, metric, monatomic);
  const Plasma<relativistic, double, Metric> plasma(upwind, metric, monatomic);
  double error = 0;
  for (int law = 0; law < fluid_laws; ++law) error += std::abs(found.fluid[law] - plasma.flux(0)[law]);
  for (int k = 1; k < 3; ++k) {
    const double induction = plasma.transport(0) * upwind.field[k] - plasma.transport(k) * upwind.field[0];
    error += std::abs(found.field[k] - induction);
  }
  return error;
}

template <bool relativistic, class Metric>
void expect_both_solvers_to_hold(const Sides<State>& states, const Metric& metric) {
  EXPECT_LT((flux_error<Riemann::hllc, relativistic>(states, states.left, metric)), 1e-12);
  EXPECT_LT((flux_error<Riemann::hlld, relativistic>(states, states.left, metric)), 1e-12);
}

TEST(Fans, EqualStatesHaveTheirOwnFluxUnderAnyMetric) {
  const CurvedMetric<double> spacetime{{{0.7, 0.2, -0.1, 0.3, 1.5, 0.2, -0.3, 2, 0.1, 0.8}}};
  const CurvedMetric<double> space{{{1, 0, 0, 0, 1.5, 0.2, -0.3, 2, 0.1, 0.8}}};
  for (const double speed : {-3.0, -0.2, 0.0, 0.4, 3.0}) {
    for (const double normal_field : {-0.7, 0.0, 0.3}) {
      const State state{1.2, 0.5, {{speed, 0.3, -0.2}}, {{normal_field, 0.6, 0.4}}};
      expect_both_solvers_to_hold<true>({state, state}, spacetime);
      expect_both_solvers_to_hold<false>({state, state}, space);
    }
  }
}

TEST(Fans, AContactTakesItsFluxFromUpwind) {
  for (const double speed : {0.0, 0.1}) {
    const State dense = moving_at(10, 1, {{speed, 0.7, 0.2}}, {{5, 1, 0.5}});
    State light = dense;
    light.density = 1;
    EXPECT_LT((flux_error<Riemann::hlld, true>({dense, light}, dense, flat_space)), 1e-12);
    EXPECT_LT((flux_error<Riemann::hlld, false>({dense, light}, dense, flat_space)), 1e-12);
    EXPECT_LT((flux_error<Riemann::hllc, false>({dense, light}, dense, flat_space)), 1e-12);
  }
}

TEST(Fans, ATangentialDiscontinuityStands) {
  // No field crosses it, and the total pressure is 1.5 on both sides.
  const State left{1, 1, {{0, 0, 0}}, {{0, 1, 0}}};
  const State right{0.1, 1.375, {{0, 0, 0}}, {{0, 0, -0.5}}};
  expect_both_solvers_to_hold<true>({left, right}, flat_space);
  expect_both_solvers_to_hold<false>({left, right}, flat_space);
}

TEST(Fans, OnlyHlldHoldsARelativisticRotationalDiscontinuity) {
  // In the frame of de Hoffmann and Teller the gas moves along the field, with u = B / sqrt(rho h).
  const double enthalpy = 1 + 2.5;
  const auto along = [&](const Vector<double>& field) {
    const double scale = 1 / std::sqrt(enthalpy);
    return State{1, 1, {{scale * field[0], scale * field[1], scale * field[2]}}, field};
  };
  const Sides<State> states{along({{1.5, 1, 0}}), along({{1.5, -0.6, 0.8}})};
  EXPECT_LT((flux_error<Riemann::hlld, true>(states, states.left, flat_space)), 1e-12);
  EXPECT_LT((flux_error<Riemann::hlld, true>(states, states.right, flat_space)), 1e-12);
  EXPECT_FALSE((flux_error<Riemann::hllc, true>(states, states.left, flat_space)) < 0.01);
}

TEST(TaubGas, MeetsTaubsInequalityAndHasBothLimitsOfSound) {
  const TaubGas<double> gas;
  for (const double temperature : {1e-3, 0.3, 1.0, 100.0}) {
    const double enthalpy = 1 + gas.heat(1.0, temperature);
    EXPECT_NEAR((enthalpy - temperature) * (enthalpy - 4 * temperature), 1, 1e-9);
  }
  EXPECT_NEAR(gas.stiffness(1.0, 1e-6) / 1e-6, 5.0 / 3, 1e-5);
  EXPECT_NEAR(gas.stiffness(1.0, 1e6) / (1 + gas.heat(1.0, 1e6)), 1.0 / 3, 1e-5);
}

TEST(TaubGas, IsRecoveredFromColdToHot) {
  const TaubGas<double> gas;
  for (const double pressure : {1e-4, 0.1, 1.0, 1e3}) {
    const State state{2, pressure, {{8, -3, 1}}, {{1, 2, -0.5}}};
    const auto densities = Plasma<true, double, FlatMetric<double>>(state, flat_space, gas).densities();
    const State found = recover<true>(densities, State{1, 1, {}, state.field}, flat_space, gas, true);
    EXPECT_NEAR(found.density, 2, 1e-9);
    EXPECT_NEAR(found.pressure / pressure, 1, 1e-6);
  }
}

}  // namespace
}  // namespace fluvia::mhd
