#pragma once

#include "mhd/physics/fan.hpp"

namespace fluvia::mhd {

/// The speed and the total pressure that hold between the two fronts.
template <class Real>
struct NewtonianContact {
  Real speed;
  Real pressure;

  FLUVIA_FN explicit NewtonianContact(const Fan<Real>& fan) {
    const Real left_mass = fan.left.swept(mass_law);
    const Real right_mass = fan.right.swept(mass_law);
    const Real left_speed = fan.left.velocity[0];
    const Real right_speed = fan.right.velocity[0];
    speed = (right_mass * right_speed - left_mass * left_speed -
             (fan.right.total_pressure - fan.left.total_pressure)) /
            (right_mass - left_mass);
    pressure = ScalarOf<Real>(0.5) * ((fan.left.total_pressure + left_mass * (speed - left_speed)) +
                                      (fan.right.total_pressure + right_mass * (speed - right_speed)));
  }

  FLUVIA_FN auto lies_within(const Fan<Real>& fan) const {
    return fan.left.front < speed && speed < fan.right.front;
  }

  /// The state behind a front, from its field and its v.B.
  FLUVIA_FN Laws<Real> behind(const Bank<Real>& bank, const Vector<Real>& field,
                              const Real& along_field) const {
    const Real per_gap = 1 / (bank.front - speed);
    Laws<Real> state;
    state[mass_law] = bank.swept(mass_law) * per_gap;
    state[momentum_law] = state[mass_law] * speed;
    state[energy_law] = (bank.swept(energy_law) + pressure * speed - field[0] * along_field) * per_gap;
    FLUVIA_UNROLL
    for (int k = 1; k < 3; ++k) {
      state[momentum_law + k] = (bank.swept(momentum_law + k) - field[0] * field[k]) * per_gap;
      state[field_law + k] = field[k];
    }
    return state;
  }
};

/// Li, J. Comput. Phys. 203 (2005) 344.
template <class Real>
FLUVIA_FN Laws<Real> newtonian_hllc(const Fan<Real>& fan) {
  const NewtonianContact<Real> contact(fan);
  Passage<Real> passage(fan, contact.speed);
  const Bank<Real>& bank = passage.bank;
  Vector<Real> field{{fan.normal_field}};
  Real along_field = fan.normal_field * contact.speed;
  FLUVIA_UNROLL
  for (int k = 1; k < 3; ++k) {
    // Only a contact that no field crosses can part two fields.
    field[k] = select(fan.normal_field == 0, bank.swept(field_law + k) / (bank.front - contact.speed),
                      fan.mean_density(field_law + k));
    along_field += field[k] * fan.mean_density(momentum_law + k) / fan.mean_density(mass_law);
  }
  passage.cross(bank.front, contact.behind(bank, field, along_field));
  return passage.flux_if(contact.lies_within(fan));
}

/// The plasma between a front and the Alfven wave that follows it.
template <class Real>
struct NewtonianStar {
  Vector<Real> velocity;
  Vector<Real> field;
  Real root_density;

  FLUVIA_FN NewtonianStar(const Fan<Real>& fan, const Bank<Real>& bank, const Real& contact)
      : velocity(bank.velocity), field(fan.field_of(bank.densities)) {
    const Real mass = bank.swept(mass_law);
    const Real tension = square(fan.normal_field);
    const Real lead = mass * (bank.front - contact) - tension;
    // Where the two waves coincide, there is no field across them to change.
    const auto is_distinct = lead > sqrt(epsilon<ScalarOf<Real>>()) * tension;
    const Real bending = select(is_distinct, (contact - velocity[0]) / lead, 0);
    FLUVIA_UNROLL
    for (int k = 1; k < 3; ++k) {
      velocity[k] -= fan.normal_field * field[k] * bending;
      field[k] += mass * field[k] * bending;
    }
    velocity[0] = contact;
    root_density = sqrt(mass / (bank.front - contact));
  }
};

/// Miyoshi and Kusano, J. Comput. Phys. 208 (2005) 315.
template <class Real>
FLUVIA_FN Laws<Real> newtonian_hlld(const Fan<Real>& fan) {
  const NewtonianContact<Real> contact(fan);
  const NewtonianStar<Real> left(fan, fan.left, contact.speed);
  const NewtonianStar<Real> right(fan, fan.right, contact.speed);
  Passage<Real> passage(fan, contact.speed);
  const Vector<Real> star_field = select_each(passage.from_left, left.field, right.field);
  const Real star_along = dot(select_each(passage.from_left, left.velocity, right.velocity), star_field);
  Laws<Real> state = contact.behind(passage.bank, star_field, star_along);
  passage.cross(passage.bank.front, state);

  const Real sign = select(fan.normal_field < 0, Real(-1), Real(1));
  const Real scale = 1 / (left.root_density + right.root_density);
  Real along_field = fan.normal_field * contact.speed;
  FLUVIA_UNROLL
  for (int k = 1; k < 3; ++k) {
    const Real velocity =
        scale * (left.root_density * left.velocity[k] + right.root_density * right.velocity[k] +
                 sign * (right.field[k] - left.field[k]));
    state[field_law + k] =
        scale * (left.root_density * right.field[k] + right.root_density * left.field[k] +
                 sign * left.root_density * right.root_density * (right.velocity[k] - left.velocity[k]));
    state[momentum_law + k] = state[mass_law] * velocity;
    along_field += velocity * state[field_law + k];
  }
  const Real outward_root = select(passage.from_left, -left.root_density, right.root_density);
  state[energy_law] += sign * outward_root * (star_along - along_field);
  const Real alfven = contact.speed + abs(fan.normal_field) / outward_root;
  passage.cross(alfven, state);
  const auto is_ordered = abs(alfven - contact.speed) <=
                          (1 + sqrt(epsilon<ScalarOf<Real>>())) * abs(passage.bank.front - contact.speed);
  return passage.flux_if(contact.lies_within(fan) && is_ordered);
}

}  // namespace fluvia::mhd
