#pragma once

#include "mhd/physics/plasma.hpp"

// What the Riemann solvers with more than two waves share. They work in flat space, with x across the face.
// One that finds no physical fan returns a flux that is not finite.

namespace fluvia::mhd {

enum class Riemann { hll, hllc, hlld };

/// The places in `Laws`. The field's components along y and z follow the energy.
enum Law { mass_law, momentum_law, energy_law = 4, field_law = energy_law, fan_laws = 7 };

/// Densities or fluxes. Component k of the momentum is `momentum_law + k`, and of the field `field_law + k`.
template <class Real>
using Laws = Array<Real, fan_laws>;

template <class Condition, class Real, int n>
FLUVIA_FN Array<Real, n> select_each(const Condition& condition, const Array<Real, n>& a, Array<Real, n> b) {
  FLUVIA_UNROLL
  for (int k = 0; k < n; ++k) b[k] = select(condition, a[k], b[k]);
  return b;
}

/// The plasma on one side of a fan.
template <class Real>
struct Bank {
  Laws<Real> densities;  ///< In relativistic flow, the energy includes the rest mass.
  Laws<Real> fluxes;
  Vector<Real> velocity;
  Real total_pressure;
  Real front;  ///< The speed of the fan's outermost wave on this side.

  /// What crosses the front in unit time, which is the same just behind it.
  FLUVIA_FN Real swept(int law) const { return front * densities[law] - fluxes[law]; }
};

template <class Condition, class Real>
FLUVIA_FN Bank<Real> select_bank(const Condition& condition, const Bank<Real>& a, const Bank<Real>& b) {
  return {select_each(condition, a.densities, b.densities), select_each(condition, a.fluxes, b.fluxes),
          select_each(condition, a.velocity, b.velocity),
          select(condition, a.total_pressure, b.total_pressure), select(condition, a.front, b.front)};
}

template <class Real>
struct Fan {
  Bank<Real> left;
  Bank<Real> right;
  Real normal_field;
  Real face_speed;  ///< A shift moves the face.

  /// The one state of HLL.
  FLUVIA_FN Real mean_density(int law) const {
    return (right.swept(law) - left.swept(law)) / (right.front - left.front);
  }
  FLUVIA_FN Real mean_flux(int law) const {
    return (left.front * right.swept(law) - right.front * left.swept(law)) / (right.front - left.front);
  }
  FLUVIA_FN Vector<Real> field_of(const Laws<Real>& state) const {
    return {{normal_field, state[field_law + 1], state[field_law + 2]}};
  }
};

/// The flux through the face, found by going from a bank towards the contact, wave by wave.
template <class Real>
class Passage {
 public:
  FLUVIA_FN Passage(const Fan<Real>& fan, const Real& contact)
      : from_left(contact >= fan.face_speed),
        bank(select_bank(from_left, fan.left, fan.right)),
        face_speed_(fan.face_speed),
        state_(bank.densities) {
    FLUVIA_UNROLL
    for (int law = 0; law < fan_laws; ++law) flux_[law] = bank.fluxes[law] - face_speed_ * state_[law];
  }

  /// A wave that has not passed the face adds nothing, whatever lies behind it.
  FLUVIA_FN void cross(const Real& speed, const Laws<Real>& behind) {
    const Real lead = speed - face_speed_;
    const auto spares = select(from_left, lead, -lead) >= 0;
    FLUVIA_UNROLL
    for (int law = 0; law < fan_laws; ++law)
      flux_[law] += select(spares, 0, lead * (behind[law] - state_[law]));
    state_ = behind;
  }

  template <class Mask>
  FLUVIA_FN Laws<Real> flux_if(const Mask& physical) {
    flux_[mass_law] = select(physical, flux_[mass_law], infinity<ScalarOf<Real>>());
    return flux_;
  }

  const decltype(Real() < Real()) from_left;
  const Bank<Real> bank;

 private:
  Real face_speed_;
  Laws<Real> state_;
  Laws<Real> flux_;
};

}  // namespace fluvia::mhd
