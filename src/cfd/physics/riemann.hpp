#pragma once

#include "cfd/physics/exact_riemann.hpp"

// Approximate Riemann solvers (Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, 2009). The
// unit normal points from `inner` to `outer`.

namespace fluvia::cfd {

enum class Riemann { rusanov, hll, hllc, roe, roem, exact };

template <class Real, int n>
struct RoeAverage {
  Real density;
  Array<Real, n - 2> velocity;
  Real enthalpy;
  Real kinetic;
  Real sound;

  FLUVIA_FN RoeAverage(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                       const Flow<Real, n>& outer) {
    density = sqrt(inner.density() * outer.density());
    const Real share = inner.density() / (inner.density() + density);
    const auto mean = [&](const Real& a, const Real& b) { return b + share * (a - b); };
    velocity = tabulate<n - 2>([&](int d) { return mean(inner.velocity[d], outer.velocity[d]); });
    enthalpy = mean((inner.energy() + inner.pressure) * inner.volume,
                    (outer.energy() + outer.pressure) * outer.volume);
    kinetic = dot(velocity, velocity) / 2;
    sound = sqrt((gas.gamma - 1) * (enthalpy - kinetic));
  }
};

/// The wave speed is that of the mean state.
template <class Real, int n>
FLUVIA_FN Array<Real, n> rusanov(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                                 const Flow<Real, n>& outer, const Array<Real, n - 2>& normal) {
  const Real speed =
      sqrt(gas.gamma * (inner.pressure + outer.pressure) / (inner.density() + outer.density())) +
      abs(dot(inner.velocity, normal) + dot(outer.velocity, normal)) / 2;
  const auto from_inner = inner.flux(normal);
  const auto from_outer = outer.flux(normal);
  return tabulate<n>(
      [&](int v) { return (from_inner[v] + from_outer[v] + speed * (inner.state[v] - outer.state[v])) / 2; });
}

/// With the wave speeds of Einfeldt, SIAM J. Numer. Anal. 25 (1988) 294.
template <class Real, int n>
FLUVIA_FN Array<Real, n> hll(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                             const Flow<Real, n>& outer, const Array<Real, n - 2>& normal) {
  const RoeAverage<Real, n> mean(gas, inner, outer);
  const Real drift = dot(mean.velocity, normal);
  const Real slow = min(0, min(drift - mean.sound, dot(inner.velocity, normal) - sound_speed(gas, inner)));
  const Real fast = max(0, max(drift + mean.sound, dot(outer.velocity, normal) + sound_speed(gas, outer)));
  const Real per_spread = 1 / (fast - slow);
  const auto from_inner = inner.flux(normal);
  const auto from_outer = outer.flux(normal);
  return tabulate<n>([&](int v) {
    return per_spread *
           (fast * from_inner[v] - slow * from_outer[v] + slow * fast * (outer.state[v] - inner.state[v]));
  });
}

template <class Real, int n>
FLUVIA_FN Array<Real, n> hllc(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                              const Flow<Real, n>& outer, const Array<Real, n - 2>& normal) {
  const RoeAverage<Real, n> mean(gas, inner, outer);
  const Real drift = dot(mean.velocity, normal);
  const Real inner_speed = dot(inner.velocity, normal);
  const Real outer_speed = dot(outer.velocity, normal);
  const Real slow = min(drift - mean.sound, inner_speed - sound_speed(gas, inner));
  const Real fast = max(drift + mean.sound, outer_speed + sound_speed(gas, outer));
  const Real inner_mass = inner.density() * (slow - inner_speed);
  const Real outer_mass = outer.density() * (fast - outer_speed);
  const Real contact =
      (outer.pressure - inner.pressure + inner_mass * inner_speed - outer_mass * outer_speed) /
      (inner_mass - outer_mass);

  // Only the side upwind of the contact counts. Toro's (10.41) gives its own flux if `wave` is cut at 0.
  const auto upwind = [&](const Real& a, const Real& b) { return select(contact >= 0, a, b); };
  const Real wave = upwind(min(slow, 0), max(fast, 0));
  const Real speed = upwind(inner_speed, outer_speed);
  const Real pressure = upwind(inner.pressure, outer.pressure);
  const Real star_pressure = pressure + upwind(inner_mass, outer_mass) * (contact - speed);
  const Real per_gap = 1 / (wave - contact);
  const Real carried = contact * (wave - speed) * per_gap;
  const Real push = (wave * star_pressure - contact * pressure) * per_gap;
  auto flux = tabulate<n>([&](int v) { return carried * upwind(inner.state[v], outer.state[v]); });
  FLUVIA_UNROLL
  for (int d = 0; d < n - 2; ++d) flux[d + 1] += push * normal[d];
  flux[n - 1] += contact * (wave * star_pressure - speed * pressure) * per_gap;
  return flux;
}

/// The magnitude of an acoustic wave's speed, raised where the wave is a rarefaction that straddles the face
/// (Harten and Hyman, J. Comput. Phys. 50 (1983) 235). Without that, it would stand as an expansion shock.
template <class Real>
FLUVIA_FN Real entropy_fixed(const Real& speed, const Real& inner_speed, const Real& outer_speed) {
  const Real spread = max(speed - inner_speed, outer_speed - speed);
  return max(abs(speed), spread);
}

/// Roe, J. Comput. Phys. 43 (1981) 357.
template <class Real, int n>
FLUVIA_FN Array<Real, n> roe(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                             const Flow<Real, n>& outer, const Array<Real, n - 2>& normal) {
  const RoeAverage<Real, n> mean(gas, inner, outer);
  const auto jump = tabulate<n - 2>([&](int d) { return outer.velocity[d] - inner.velocity[d]; });
  const Real drift = dot(mean.velocity, normal);
  const Real normal_jump = dot(jump, normal);
  const Real compression = (outer.pressure - inner.pressure) / square(mean.sound);
  const Real impulse = mean.density * normal_jump / mean.sound;
  const Real inner_speed = dot(inner.velocity, normal);
  const Real outer_speed = dot(outer.velocity, normal);
  const Real inner_sound = sound_speed(gas, inner);
  const Real outer_sound = sound_speed(gas, outer);
  const Real slow = entropy_fixed(drift - mean.sound, inner_speed - inner_sound, outer_speed - outer_sound);
  const Real fast = entropy_fixed(drift + mean.sound, inner_speed + inner_sound, outer_speed + outer_sound);
  const Real backward = slow * (compression - impulse) / 2;
  const Real forward = fast * (compression + impulse) / 2;
  const Real entropic = abs(drift) * (outer.density() - inner.density() - compression);
  const Real shear = abs(drift) * mean.density;
  const Real along_normal = (forward - backward) * mean.sound - shear * normal_jump;

  Array<Real, n> damping;
  damping[0] = backward + entropic + forward;
  FLUVIA_UNROLL
  for (int d = 0; d < n - 2; ++d)
    damping[d + 1] = damping[0] * mean.velocity[d] + along_normal * normal[d] + shear * jump[d];
  damping[n - 1] = (backward + forward) * mean.enthalpy + entropic * mean.kinetic + along_normal * drift +
                   shear * dot(mean.velocity, jump);
  const auto from_inner = inner.flux(normal);
  const auto from_outer = outer.flux(normal);
  return tabulate<n>([&](int v) { return (from_inner[v] + from_outer[v] - damping[v]) / 2; });
}

/// RoeM2 of Kim, Kim, Rho and Hong, J. Comput. Phys. 185 (2003) 342, which keeps the total enthalpy and has
/// no carbuncle. Both of its switches take the ratio of pressures at this face.
template <class Real, int n>
FLUVIA_FN Array<Real, n> roem(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& inner,
                              const Flow<Real, n>& outer, const Array<Real, n - 2>& normal) {
  const RoeAverage<Real, n> mean(gas, inner, outer);
  const Real drift = dot(mean.velocity, normal);
  const Real inner_speed = dot(inner.velocity, normal);
  const Real outer_speed = dot(outer.velocity, normal);
  const Real fast = max(0, max(drift, outer_speed) + mean.sound);
  const Real slow = min(0, min(drift, inner_speed) - mean.sound);
  const Real mach = abs(drift) / mean.sound;
  const Real pressure_ratio = min(inner.pressure, outer.pressure) / max(inner.pressure, outer.pressure);
  // The floor keeps the flux continuous where the gas comes to rest, as Newton's method needs.
  const Real fading = exp((1 - pressure_ratio) * log(max(mach, epsilon<ScalarOf<Real>>())));

  const Real pressure_jump = outer.pressure - inner.pressure;
  const Real entropic = outer.density() - inner.density() - fading * pressure_jump / square(mean.sound);
  const Real enthalpy_jump =
      (outer.energy() + outer.pressure) * outer.volume - (inner.energy() + inner.pressure) * inner.volume;
  Array<Real, n> contact;
  contact[0] = entropic;
  FLUVIA_UNROLL
  for (int d = 0; d < n - 2; ++d) {
    const Real slip = outer.velocity[d] - inner.velocity[d] - (outer_speed - inner_speed) * normal[d];
    contact[d + 1] = entropic * mean.velocity[d] + mean.density * slip;
  }
  contact[n - 1] = entropic * mean.enthalpy + mean.density * enthalpy_jump;
  auto jump = tabulate<n>([&](int v) { return outer.state[v] - inner.state[v]; });
  jump[n - 1] += pressure_jump;

  const Real restored = fading / (1 + mach);
  const Real per_spread = 1 / (fast - slow);
  const auto from_inner = inner.flux(normal);
  const auto from_outer = outer.flux(normal);
  return tabulate<n>([&](int v) {
    return per_spread *
           (fast * from_inner[v] - slow * from_outer[v] + slow * fast * (jump[v] - restored * contact[v]));
  });
}

template <Riemann solver, class Real, int n>
FLUVIA_FN Array<Real, n> common_flux(const Gas<ScalarOf<Real>>& gas, const Array<Real, n>& inner_state,
                                     const Array<Real, n>& outer_state, const Array<Real, n - 2>& normal) {
  const Flow<Real, n> inner(gas, inner_state);
  const Flow<Real, n> outer(gas, outer_state);
  if constexpr (solver == Riemann::rusanov) {
    return rusanov(gas, inner, outer, normal);
  } else if constexpr (solver == Riemann::hll) {
    return hll(gas, inner, outer, normal);
  } else if constexpr (solver == Riemann::hllc) {
    return hllc(gas, inner, outer, normal);
  } else if constexpr (solver == Riemann::roe) {
    return roe(gas, inner, outer, normal);
  } else if constexpr (solver == Riemann::roem) {
    return roem(gas, inner, outer, normal);
  } else {
    return godunov(gas, inner, outer, normal);
  }
}

}  // namespace fluvia::cfd
