#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

// A thickening is a viscosity over that of pure water.

namespace fluvia::reservoir::polymer {

/// Water and the strongest solution mix in part (Todd and Longstaff 1972). Each has its own viscosity at
/// omega = 0, and the full mixture's at 1.
template <class Real, class Value>
FLUVIA_FN Real partly_mixed_water(const Real& mixture, const Value& omega) {
  return exp(omega * log(mixture));
}

template <class Real, class Value>
FLUVIA_FN Real partly_mixed_solution(const Real& of_water, const Value& unmixed, const Value& omega) {
  return of_water * exp((1 - omega) * log(unmixed));
}

/// That of both side by side, where the solution has this share of the volume.
template <class Real>
FLUVIA_FN Real effective_thickening(const Real& of_water, const Real& of_solution, const Real& share) {
  return 1 / ((1 - share) / of_water + share / of_solution);
}

/// The divisor of the permeability to water. It reaches `resistance` as the rock takes all that it can.
template <class Real, class Value>
FLUVIA_FN Real permeability_reduction(const Value& resistance, const Real& adsorbed, const Value& most) {
  return 1 + (resistance - 1) * adsorbed / most;
}

/// The factor by which shear changes the viscosity of water that would move at `speed` without it, and whose
/// polymer thickens it by `thickening`. The table has pairs: the logarithm of a speed, and the factor on what
/// the polymer adds. It is piecewise linear in the logarithms of the factor and of the speed that results.
template <class Real>
FLUVIA_FN Real shear_factor(View<const double> table, const Real& thickening, const Real& speed) {
  const Real wanted = log(max(speed, 1e-30));
  const auto log_factor = [&](int row) {
    return log(max((1 + (thickening - 1) * table[2 * row + 1]) / thickening, 1e-6));
  };
  Real left = log_factor(0);
  Real result = left;
  for (int row = 1; row < table.size / 2; ++row) {
    const Real start = table[2 * row - 2] + left;
    if (!any(wanted > start)) break;
    const Real right = log_factor(row);
    const Real share = min((wanted - start) / max(table[2 * row] + right - start, 1e-9), 1);
    result = select(wanted > start, left + share * (right - left), result);
    left = right;
  }
  return exp(result);
}

}  // namespace fluvia::reservoir::polymer
