#pragma once

#include "kernel/math.hpp"

namespace fluvia::reservoir {

/// The share of the range from `residual` to `full` that a saturation covers, kept off the ends, where
/// powers below one have no slope.
template <class Real>
FLUVIA_FN Real mobile_share(const Real& saturation, double residual, double full) {
  return clamp((saturation - residual) / (full - residual), 1e-30, 1 - 1e-15);
}

/// Brooks and Corey (1964): zero up to the residual saturation, `end_point` from `full` on.
struct CoreyCurve {
  double residual;
  double full;
  double end_point;
  double exponent;

  template <class Real>
  FLUVIA_FN Real operator()(const Real& saturation) const {
    return end_point * pow(mobile_share(saturation, residual, full), exponent);
  }
};

/// Lomeland, Ebeltoft and Thomas (2005).
struct LetCurve {
  double residual;
  double full;
  double end_point;
  double l;
  double e;
  double t;

  template <class Real>
  FLUVIA_FN Real operator()(const Real& saturation) const {
    const Real share = mobile_share(saturation, residual, full);
    const Real rising = pow(share, l);
    return end_point * rising / (rising + e * pow(1 - share, t));
  }
};

}  // namespace fluvia::reservoir
