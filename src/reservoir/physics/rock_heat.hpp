#pragma once

#include "kernel/math.hpp"

namespace fluvia::reservoir {

/// Conduction into rock without end, after Vinsome and Westerveld (1980). At a distance z from the reservoir
/// the rock is warmer than at the start by (θ + p z + q z²) exp(-z / d).
struct RockProfile {
  double diffusivity;
  double time;  ///< Since the start, at the end of the step.
  double step;
  double last_rise;      ///< θ before the step.
  double last_integral;  ///< Of the profile over z, before the step.

  /// That at the end of the step. The heat that the rock has gained is in proportion to its growth.
  template <class Real>
  FLUVIA_FN Real integral(const Real& rise) const {
    const double d = 0.5 * sqrt(diffusivity * time);
    const double spread = diffusivity * step;
    const Real warming = square(d) * (rise - last_rise) / spread;
    const Real p = (spread * rise / d + last_integral - d * warming) / (3 * square(d) + spread);
    const Real q = (2 * p * d - rise + warming) / (2 * square(d));
    return d * (rise + d * (p + 2 * d * q));
  }
};

}  // namespace fluvia::reservoir
