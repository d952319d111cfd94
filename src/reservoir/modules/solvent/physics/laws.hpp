#pragma once

#include "kernel/dual.hpp"

// Fluids that mix in part within a cell (Todd and Longstaff 1972).

namespace fluvia::reservoir::solvent {

template <class Real>
struct Miscible {
  Real fluidity;  ///< Viscosity to the power -1/4, which mixes linearly.
  Real density;
};

template <class Real>
FLUVIA_FN Miscible<Real> miscible(const Real& viscosity, const Real& density) {
  return {1 / sqrt(sqrt(viscosity)), density};
}

/// The share of `part` in the two together; 0 if there is neither.
template <class Real>
FLUVIA_FN Real share_of(const Real& part, const Real& rest) {
  constexpr double trace = 1e-7;
  return part / (part + rest + trace);
}

template <class Real>
FLUVIA_FN Miscible<Real> fully_mixed(const Miscible<Real>& own, const Miscible<Real>& other,
                                     const Real& other_share) {
  return {own.fluidity + other_share * (other.fluidity - own.fluidity),
          own.density + other_share * (other.density - own.density)};
}

/// A fluid's own at omega = 0, and the mixture's at 1.
template <class Real>
FLUVIA_FN Real effective_fluidity(const Miscible<Real>& own, const Miscible<Real>& other,
                                  const Real& other_share, const Real& omega) {
  return own.fluidity * exp(omega * log(fully_mixed(own, other, other_share).fluidity / own.fluidity));
}

/// That of the full mixture which has the effective viscosity.
template <class Real>
FLUVIA_FN Real effective_density(const Miscible<Real>& own, const Miscible<Real>& other,
                                 const Real& other_share, const Real& omega) {
  const Real contrast = other.fluidity - own.fluidity;
  const auto are_alike = abs(contrast) < 1e-6 * own.fluidity;
  const Real gained = effective_fluidity(own, other, other_share, omega) - own.fluidity;
  return fully_mixed(own, other,
                     select(are_alike, omega * other_share, gained / select(are_alike, Real(1), contrast)))
      .density;
}

}  // namespace fluvia::reservoir::solvent
