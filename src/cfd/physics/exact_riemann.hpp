#pragma once

#include "cfd/physics/gas.hpp"

// The exact solution of the Riemann problem, after chapter 4 of Toro, Riemann Solvers and Numerical Methods
// for Fluid Dynamics (2009).

namespace fluvia::cfd {

/// The gas on one side, and the wave that runs into it. The wave is taken to run against `speed`.
template <class Real>
struct RiemannSide {
  using Scalar = ScalarOf<Real>;

  Scalar gamma;
  Real density;
  Real speed;  ///< Towards the other side.
  Real pressure;
  Real sound;

  /// Of the speed of sound, in an isentropic change of pressure.
  FLUVIA_FN Scalar exponent() const { return (gamma - 1) / (2 * gamma); }
  FLUVIA_FN Real cooling(const Real& to) const { return exp(exponent() * log(to / pressure)); }
  /// The speed at which it would enter a vacuum.
  FLUVIA_FN Real escape_speed() const { return speed + 2 / (gamma - 1) * sound; }
  FLUVIA_FN Real shock_mass_flux(const Real& to) const {
    return sqrt(density * ((gamma + 1) * to + (gamma - 1) * pressure) / 2);
  }

  /// The speed behind a wave that leads to the pressure `to`, and its derivative by that.
  FLUVIA_FN Array<Real, 2> speed_behind(const Real& to) const {
    const Real mass_flux = shock_mass_flux(to);
    const Real slowing = (to - pressure) / mass_flux;
    const Real steepness = (1 - (gamma + 1) / 4 * density * slowing / mass_flux) / mass_flux;
    const Real sound_behind = sound * cooling(to);
    return {{select(to > pressure, speed - slowing, escape_speed() - 2 / (gamma - 1) * sound_behind),
             -select(to > pressure, steepness, sound_behind / (gamma * to))}};
  }

  /// The density, speed and pressure at the face, if that lies on this side of the contact.
  FLUVIA_FN Array<Real, 3> at_face(const Real& star_pressure) const {
    const Real star_speed = speed_behind(star_pressure)[0];
    const auto shocks = star_pressure > pressure;
    const Real front = speed - select(shocks, shock_mass_flux(star_pressure) / density, sound);
    const Real sonic = (gamma - 1) / (gamma + 1) * max(escape_speed(), 0);
    const Real star_sound = sound * cooling(star_pressure);
    const auto in_fan = !shocks && sonic > star_sound;
    const Real face_sound = select(in_fan, sonic, star_sound);
    const Real face_pressure =
        select(in_fan, pressure * exp(log(face_sound / sound) / exponent()), star_pressure);
    const Real compressed = density * ((gamma + 1) * star_pressure + (gamma - 1) * pressure) /
                            ((gamma - 1) * star_pressure + (gamma + 1) * pressure);
    const Real face_density = select(shocks, compressed, gamma * face_pressure / square(face_sound));
    return {{select(front >= 0, density, face_density),
             select(front >= 0, speed, select(in_fan, sonic, star_speed)),
             select(front >= 0, pressure, face_pressure)}};
  }
};

/// Newton's method, from the pressure between two rarefactions. A vacuum gets a pressure that is next to
/// none.
template <class Real>
FLUVIA_FN Real star_pressure(const RiemannSide<Real>& left, const RiemannSide<Real>& right) {
  using Scalar = ScalarOf<Real>;
  const Real least = square(epsilon<Scalar>()) * min(left.pressure, right.pressure);
  const Real closing = (left.gamma - 1) / 2 * (left.escape_speed() + right.escape_speed());
  const Real cooling =
      max(closing / (left.sound + right.sound * right.cooling(left.pressure)), epsilon<Scalar>());
  Real pressure = max(left.pressure * exp(log(cooling) / left.exponent()), least);
  const Real lowest = min(left.pressure, right.pressure);
  // The error after a step is about the step's square.
  const Scalar tolerance = sqrt(epsilon<Scalar>());
  auto open = pressure > lowest;
  for (int iteration = 0; iteration < 50 && any(open); ++iteration) {
    const Array<Real, 2> from_left = left.speed_behind(pressure);
    const Array<Real, 2> from_right = right.speed_behind(pressure);
    const Real next = max(pressure - (from_left[0] + from_right[0]) / (from_left[1] + from_right[1]), lowest);
    const auto moves = abs(next - pressure) > tolerance * pressure;
    pressure = select(open, next, pressure);
    open = open && moves;
  }
  return pressure;
}

template <class Real, int n>
FLUVIA_FN Array<Real, n> godunov(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                                 const Flow<Real, n>& outer, const Array<Real, n - 2>& normal) {
  const RiemannSide<Real> left{gas.gamma, inner.density(), dot(inner.velocity, normal), inner.pressure,
                               sound_speed(gas, inner)};
  const RiemannSide<Real> right{gas.gamma, outer.density(), -dot(outer.velocity, normal), outer.pressure,
                                sound_speed(gas, outer)};
  const Real pressure = star_pressure(left, right);
  const auto from_inner = left.speed_behind(pressure)[0] >= right.speed_behind(pressure)[0];
  const auto upwind = [&](const Real& a, const Real& b) { return select(from_inner, a, b); };
  const RiemannSide<Real> side{gas.gamma, upwind(left.density, right.density),
                               upwind(left.speed, right.speed), upwind(left.pressure, right.pressure),
                               upwind(left.sound, right.sound)};
  const Array<Real, 3> face = side.at_face(pressure);
  const Real gain = upwind(face[1] - side.speed, side.speed - face[1]);
  const auto velocity =
      tabulate<n - 2>([&](int d) { return upwind(inner.velocity[d], outer.velocity[d]) + gain * normal[d]; });
  const Real speed = upwind(face[1], -face[1]);
  const Array<Real, n> state = conserved(gas, face[0], velocity, face[2]);
  auto flux = tabulate<n>([&](int v) { return speed * state[v]; });
  FLUVIA_UNROLL
  for (int d = 0; d < n - 2; ++d) flux[d + 1] += face[2] * normal[d];
  flux[n - 1] += speed * face[2];
  return flux;
}

}  // namespace fluvia::cfd
