#pragma once

#include "flood/physics/friction.hpp"

namespace fluvia::flood {

/// How much of the difference to a neighbour a reconstruction may use up on the way to the face. Where the
/// level changes by more than the depth, half: with more, the two reconstructed beds could cross and dam a
/// film that gravity goes on to accelerate.
template <class Real>
FLUVIA_FN Real steepness_limit(const Real& depth, const Real& level_change) {
  return select(level_change > depth, Real(ScalarOf<Real>(0.5)), Real(1));
}

/// The change from a cell's centre to its face ahead, given the differences behind and ahead. A limit of 1
/// gives van Leer's monotonised central slope, and a half gives minmod.
template <class Real>
FLUVIA_FN Real limited_change(const Real& behind, const Real& ahead, const Real& limit) {
  return clamp((behind + ahead) * ScalarOf<Real>(0.25), limit * min(max(behind, ahead), 0),
               limit * max(min(behind, ahead), 0));
}

/// An interval around 0.
template <class Real>
struct Range {
  Real low = 0;
  Real high = 0;

  FLUVIA_FN void include(const Real& value) {
    low = min(low, value);
    high = max(high, value);
  }

  /// The largest factor, up to 1, that brings this interval inside `bounds` (Barth and Jespersen).
  FLUVIA_FN Real factor_to_fit(const Range& bounds) const {
    const auto upper = bounds.high * low >= bounds.low * high && high > 0;
    return min(select(upper, bounds.high, -bounds.low) / nonzero(select(upper, high, -low)), 1);
  }
};

/// Whether the bed's slope between a cell and its neighbour carries on through a boundary, so that uniform
/// flow leaves undisturbed. A dry bank, or a film on one, does not tilt the water at its foot.
template <class Real>
FLUVIA_FN auto shares_sheet(const Real& depth, const Real& neighbour_depth) {
  return neighbour_depth > max(depth / 2, dry_depth<Real>());
}

/// Hancock's predictor: a cell's water after `step`, from its own slopes in x and y, without friction.
template <class Real>
FLUVIA_FN Water<Real> drifted(const Water<Real>& w, const Water<Real>& x, const Water<Real>& y,
                              ScalarOf<Real> step, ScalarOf<Real> gravity) {
  const Real fall = step * (w.u * x.depth + w.v * y.depth + w.depth * (x.u + y.v));
  return {w.depth - fall, w.level - fall, w.u - step * (w.u * x.u + w.v * y.u + gravity * x.level),
          w.v - step * (w.u * x.v + w.v * y.v + gravity * y.level)};
}

}  // namespace fluvia::flood
