#pragma once

#include "mhd/physics/fan.hpp"
#include "mhd/physics/stencils.hpp"

namespace fluvia::mhd {

/// The state behind a wave of speed `wave`, from the `mass` and the `energy` that it sweeps up in unit time.
template <class Real>
FLUVIA_FN Laws<Real> relativistic_state(const Real& wave, const Real& mass, const Real& energy,
                                        const Vector<Real>& velocity, const Vector<Real>& field,
                                        const Real& total_pressure) {
  const Real per_gap = 1 / (wave - velocity[0]);
  const Real along_field = dot(velocity, field);
  Laws<Real> state;
  state[mass_law] = mass * per_gap;
  state[energy_law] = (energy + total_pressure * velocity[0] - along_field * field[0]) * per_gap;
  FLUVIA_UNROLL
  for (int k = 0; k < 3; ++k) {
    state[momentum_law + k] = (state[energy_law] + total_pressure) * velocity[k] - along_field * field[k];
    if (k > 0) state[field_law + k] = field[k];
  }
  return state;
}

/// Mignone and Bodo, MNRAS 368 (2006) 1040.
template <class Real>
FLUVIA_FN Laws<Real> relativistic_hllc(const Fan<Real>& fan) {
  const Real energy = fan.mean_density(energy_law);
  const auto threaded = square(fan.normal_field) > epsilon<ScalarOf<Real>>() * energy;
  Vector<Real> field{{fan.normal_field}};
  Vector<Real> induction{{Real(0)}};
  FLUVIA_UNROLL
  for (int k = 1; k < 3; ++k) {
    field[k] = select(threaded, fan.mean_density(field_law + k), 0);
    induction[k] = select(threaded, fan.mean_flux(field_law + k), 0);
  }
  const Real poynting = dot(field, induction);
  const Real a = fan.mean_flux(energy_law) - poynting;
  const Real b =
      fan.mean_flux(momentum_law) + energy - square(field[1]) - square(field[2]) - dot(induction, induction);
  const Real c = fan.mean_density(momentum_law) - poynting;
  Vector<Real> velocity{{2 * c / (b + sqrt(b * b - 4 * a * c))}};
  FLUVIA_UNROLL
  for (int k = 1; k < 3; ++k)
    velocity[k] = select(threaded, (field[k] * velocity[0] - induction[k]) / field[0], 0);
  const Real slowness = 1 - dot(velocity, velocity);
  const Real along_field = dot(velocity, field);
  const Real pressure = fan.mean_flux(momentum_law) -
                        (fan.mean_flux(energy_law) - field[0] * along_field) * velocity[0] +
                        square(field[0]) * slowness;

  Passage<Real> passage(fan, velocity[0]);
  const Bank<Real>& bank = passage.bank;
  Laws<Real> state =
      relativistic_state(bank.front, bank.swept(mass_law), bank.swept(energy_law), velocity, field, pressure);
  const Real per_gap = 1 / (bank.front - velocity[0]);
  FLUVIA_UNROLL
  for (int k = 1; k < 3; ++k) {
    const Real tension = field[k] * slowness + along_field * velocity[k];
    state[momentum_law + k] = (bank.swept(momentum_law + k) - field[0] * tension) * per_gap;
    state[field_law + k] = select(threaded, field[k], bank.swept(field_law + k) * per_gap);
  }
  passage.cross(bank.front, state);
  return passage.flux_if(slowness > 0 && pressure > 0 && fan.left.front < velocity[0] &&
                         velocity[0] < fan.right.front);
}

/// The plasma between a front and the Alfven wave that follows it, at a trial total pressure. The letters are
/// those of Mignone, Ugliano and Bodo, MNRAS 393 (2009) 1141.
template <class Real>
struct RelativisticStar {
  Vector<Real> velocity;
  Vector<Real> field;
  Vector<Real> k;  ///< The Alfven wave's velocity.
  Real enthalpy;   ///< With that of the field.
  Real eta;

  /// `side` is -1 on the left and 1 on the right.
  FLUVIA_FN RelativisticStar(const Bank<Real>& bank, const Real& bx, const Real& p, ScalarOf<Real> side) {
    const Real front = bank.front;
    const Real r_energy = bank.swept(energy_law);
    const Vector<Real> r_momentum{
        {bank.swept(momentum_law), bank.swept(momentum_law + 1), bank.swept(momentum_law + 2)}};
    const Vector<Real> r_field{{front * bx, bank.swept(field_law + 1), bank.swept(field_law + 2)}};
    const Real a = r_momentum[0] - front * r_energy + p * (1 - square(front));
    const Real g = square(r_field[1]) + square(r_field[2]);
    const Real c = r_momentum[1] * r_field[1] + r_momentum[2] * r_field[2];
    const Real q = square(bx) * (1 - square(front)) - a - g;
    const Real per_x = 1 / (bx * (a * front * bx + c) - (a + g) * (front * p + r_energy));
    velocity[0] = (bx * (a * bx + front * c) - (a + g) * (p + r_momentum[0])) * per_x;
    field[0] = bx;
    const Real per_gap = 1 / (front - velocity[0]);
    FLUVIA_UNROLL
    for (int i = 1; i < 3; ++i) {
      velocity[i] = (q * r_momentum[i] + r_field[i] * (c + bx * (front * r_momentum[0] - r_energy))) * per_x;
      field[i] = (r_field[i] - bx * velocity[i]) * per_gap;
    }
    enthalpy = p + (r_energy - dot(velocity, r_momentum)) * per_gap;
    eta = select(bx < 0, Real(-side), Real(side)) * sqrt(abs(enthalpy));
    const Real scale = 1 / (front * p + r_energy + bx * eta);
    FLUVIA_UNROLL
    for (int i = 0; i < 3; ++i) k[i] = (r_momentum[i] + (i == 0 ? p : Real(0)) + r_field[i] * eta) * scale;
  }

  /// What its Alfven wave sweeps up of the field.
  FLUVIA_FN Real swept_field(int i) const { return field[i] * (k[0] - velocity[0]) + field[0] * velocity[i]; }

  /// The velocity at the contact, where the field is `spread_field` over `spread`.
  FLUVIA_FN Vector<Real> contact_velocity(const Vector<Real>& spread_field, const Real& spread) const {
    const Real below = eta * spread - dot(k, spread_field);
    const Real slip = select(field[0] == 0 || below == 0, 0, (1 - dot(k, k)) / below);
    return {{k[0] - slip * spread_field[0], k[1] - slip * spread_field[1], k[2] - slip * spread_field[2]}};
  }
};

/// The whole fan at a trial total pressure. At the right one, both sides agree on the contact's speed.
template <class Real>
struct RelativisticTrial {
  RelativisticStar<Real> left;
  RelativisticStar<Real> right;
  Real spread;                ///< Between the two Alfven waves' speeds.
  Vector<Real> spread_field;  ///< The field at the contact, times that.
  Sides<Vector<Real>> contact;

  FLUVIA_FN RelativisticTrial(const Fan<Real>& fan, const Real& pressure)
      : left(fan.left, fan.normal_field, pressure, -1),
        right(fan.right, fan.normal_field, pressure, 1),
        spread(right.k[0] - left.k[0]),
        spread_field{{fan.normal_field * spread, right.swept_field(1) - left.swept_field(1),
                      right.swept_field(2) - left.swept_field(2)}},
        contact{left.contact_velocity(spread_field, spread), right.contact_velocity(spread_field, spread)} {}

  FLUVIA_FN Real parting() const { return contact.right[0] - contact.left[0]; }
};

/// By the secant method, from the pressure that two sound waves would give. NaN if that fails.
template <class Real>
FLUVIA_FN Real relativistic_fan_pressure(const Fan<Real>& fan) {
  using Scalar = ScalarOf<Real>;
  const auto impedance = [](const Bank<Real>& bank) {
    return (bank.densities[energy_law] + bank.total_pressure) * abs(bank.front - bank.velocity[0]);
  };
  const Real left = impedance(fan.left);
  const Real right = impedance(fan.right);
  const Real yield = 1 / left + 1 / right;
  const Real least = min(fan.left.total_pressure, fan.right.total_pressure);
  Real pressure = max((fan.left.total_pressure / left + fan.right.total_pressure / right +
                       (fan.left.velocity[0] - fan.right.velocity[0])) /
                          yield,
                      Scalar(0.1) * least);
  Real slope = yield;
  Real parting = RelativisticTrial<Real>(fan, pressure).parting();
  constexpr Scalar tolerance = is_same<Scalar, float> ? Scalar(1e-5) : Scalar(1e-12);
  const auto misses = [&] {
    return abs(parting) > max(tolerance * pressure * yield, 16 * epsilon<Scalar>());
  };
  for (int iteration = 0; iteration < 15 && any(misses()); ++iteration) {
    const auto open = misses();
    const Real next = clamp(pressure - parting / slope, Scalar(0.25) * pressure, 4 * pressure);
    const Real next_parting = RelativisticTrial<Real>(fan, next).parting();
    slope = (next_parting - parting) / (next - pressure);
    pressure = select(open, next, pressure);
    parting = select(open, next_parting, parting);
  }
  return select(misses(), infinity<Scalar>(), pressure) + 0 * parting;
}

/// Mignone, Ugliano and Bodo (2009).
template <class Real>
FLUVIA_FN Laws<Real> relativistic_hlld(const Fan<Real>& fan) {
  using Scalar = ScalarOf<Real>;
  const Real pressure = relativistic_fan_pressure(fan);
  const RelativisticTrial<Real> found(fan, pressure);
  Vector<Real> velocity;
  Vector<Real> field{{fan.normal_field}};
  FLUVIA_UNROLL
  for (int i = 0; i < 3; ++i) {
    velocity[i] = Scalar(0.5) * (found.contact.left[i] + found.contact.right[i]);
    if (i > 0) field[i] = found.spread_field[i] / found.spread;
  }
  Passage<Real> passage(fan, velocity[0]);
  const Bank<Real>& bank = passage.bank;
  const Vector<Real> star_velocity =
      select_each(passage.from_left, found.left.velocity, found.right.velocity);
  const Laws<Real> star =
      relativistic_state(bank.front, bank.swept(mass_law), bank.swept(energy_law), star_velocity,
                         select_each(passage.from_left, found.left.field, found.right.field), pressure);
  passage.cross(bank.front, star);

  // Alfven waves that are too slow to tell from the contact leave no room for another state.
  constexpr Scalar slack = is_same<Scalar, float> ? Scalar(1e-3) : Scalar(1e-7);
  const auto has_core = found.spread > slack * (fan.right.front - fan.left.front);
  const Real alfven = select(passage.from_left, found.left.k[0], found.right.k[0]);
  const Laws<Real> core =
      relativistic_state(alfven, star[mass_law] * (alfven - star_velocity[0]),
                         alfven * star[energy_law] - star[momentum_law], velocity, field, pressure);
  passage.cross(alfven, select_each(has_core, core, star));

  const auto is_physical = [&](const RelativisticStar<Real>& side, const Real& front, Scalar outward) {
    return side.enthalpy > pressure && dot(side.velocity, side.velocity) < 1 &&
           outward * (front - side.velocity[0]) > 0 && outward * (front - side.k[0]) > -slack &&
           outward * (side.k[0] - velocity[0]) > -slack;
  };
  return passage.flux_if(is_physical(found.left, fan.left.front, -1) &&
                         is_physical(found.right, fan.right.front, 1) &&
                         (!has_core || dot(velocity, velocity) < 1));
}

}  // namespace fluvia::mhd
