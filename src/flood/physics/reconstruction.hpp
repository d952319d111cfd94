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

/// Mends the changes from a cell's centre to a face so that the bed there, the level less the depth, rises
/// by `most` at most. Limited apart, the two could lift it to the surface, as a dam that is not in the
/// terrain. Neither change grows, and a level surface stays level.
template <class Real>
FLUVIA_FN void remove_false_dam(Water<Real>& change, const Real& most) {
  const Real excess = max(change.level - change.depth - most, 0);
  const Real refill = min(excess, max(-change.depth, 0));
  change.depth += refill;
  change.level -= excess - refill;
}

/// The same for a slope that serves two opposite faces, where the bed's change must lie in an interval.
template <class Real>
FLUVIA_FN void remove_false_dams(Water<Real>& change, const Real& depth, const Real& least,
                                 const Real& most) {
  const Real bed = clamp(change.level - change.depth, least, most);
  const Real needed = change.level - bed;
  change.depth = clamp(needed, -depth, depth);
  change.level -= needed - change.depth;
}

/// How much of a cell's depth the higher bed of a neighbour walls off, given the `rise` to that neighbour.
/// Slopes taken across such a wall drive the whole depth, of which only a part can pass. That feeds energy
/// into eddies, until a lake over rough ground is in motion.
template <class Real>
FLUVIA_FN Real walled_depth(const Real& depth_rise, const Real& level_rise) {
  return min(-depth_rise, level_rise - depth_rise);
}

/// From 0 to 1 as water's Froude number goes from 0.1 to 0.2 times the share of the depth that is walled off.
/// Its flow then carries off the eddies that the wall feeds. A wall that it crosses is a weir, whose
/// discharge needs the slopes of the water that approaches.
template <class Real>
FLUVIA_FN Real swiftness(const Real& depth, const Real& u, const Real& v, const Real& walled_share,
                         ScalarOf<Real> gravity) {
  using Scalar = ScalarOf<Real>;
  const Real ratio_squared = (square(u) + square(v)) / nonzero(gravity * depth * square(walled_share));
  return clamp((ratio_squared - Scalar(0.01F)) * Scalar(1 / 0.03F), 0, 1);
}

/// On a raster, the differences in level and velocity count less once a wall takes over half the depth,
/// unless the water `on_wall` is swift.
template <class Real>
FLUVIA_FN void discount_wall(Water<Real>& difference, const Real& walled, const Real& depth,
                             const Water<Real>& on_wall, ScalarOf<Real> gravity) {
  const Real share = walled / nonzero(depth);
  const Real swift = swiftness(on_wall.depth, on_wall.u, on_wall.v, share, gravity);
  const Real open = select(2 * walled > depth, max(2 * (1 - share), swift), 1);
  difference = {difference.depth, open * difference.level, open * difference.u, open * difference.v};
}

/// The share of its slopes in level and velocity that a triangle keeps. Its eddies are hardly damped, so it
/// loses them between walls of 5% and 20% of the depth, unless the water in it or beside it is swift.
template <class Real>
FLUVIA_FN Real slopes_kept(const Real& depth, const Real& walled, const Real& swift) {
  using Scalar = ScalarOf<Real>;
  const Real open = (Scalar(0.2F) - walled / nonzero(depth)) * Scalar(1 / 0.15F);
  return select(20 * walled > depth, clamp(max(open, swift), 0, 1), 1);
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
