#pragma once

#include "kernel/table.hpp"

namespace fluvia::reservoir {

struct PolymerTables {
  /// PLYROCK, for each saturation region.
  enum Rock : int { dead_pore_space, residual_resistance, rock_density, desorbs, max_adsorption, rock_size };

  Tables<double> thickening;  ///< For each PVT region, along concentration.
  Tables<double> adsorption;  ///< For each saturation region.
  View<const double> rock;
  View<const double>
      mixing;  ///< For each cell, Todd and Longstaff's ω; then a plane of the greatest concentration.

  View<const double>
      shear;  ///< Pairs: the logarithm of the water's speed, and the factor on the polymer's effect.
  double amount_scale;  ///< The amount that a mass counts as.
};

/// The factor by which shear changes the viscosity of water that would move at `speed` without it, and whose
/// polymer thickens it by `thickening`. The table is piecewise linear in the logarithms of the factor and of
/// the speed that results.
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

}  // namespace fluvia::reservoir
