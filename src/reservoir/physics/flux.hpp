#pragma once

#include "kernel/math.hpp"

namespace fluvia::reservoir {

/// What drives a phase from a cell to its neighbour. `half_head` is g / 2 times how much deeper the cell
/// lies.
template <class Real, class Value>
FLUVIA_FN Real potential_drop(const Real& pressure_drop, const Real& density_sum, const Value& half_head) {
  return pressure_drop - half_head * density_sum;
}

/// The `density_sum` of a mixture's oil or gas. A phase that a cell lacks has no density there, so each cell
/// counts by the phase's share of its hydrocarbons. The weight at a face then has no jump where a phase
/// appears.
template <class Real, class Value>
FLUVIA_FN Real shared_density_sum(const Real& density, const Real& share, const Value& density_beyond,
                                  const Value& share_beyond) {
  constexpr double trace = 1e-12;
  const Real weight = (share + trace) / (share + share_beyond + 2 * trace);
  return 2 * (density_beyond + weight * (density - density_beyond));
}

/// What the contacts of two fluids add to the drop of the one that stands higher in a cell than beyond it,
/// and take from that of the other (Gilman and Kazemi 1988). `block_head` is g / 2 times the height of the
/// matrix blocks.
template <class Real, class Value>
FLUVIA_FN Real drainage_drop(const Real& excess_share, const Real& density_contrast,
                             const Value& block_head) {
  return block_head * excess_share * abs(density_contrast);
}

/// The part of a potential drop that exceeds the threshold pressure in its direction.
template <class Real, class Value>
FLUVIA_FN Real beyond_threshold(const Real& drop, const Value& outwards, const Value& inwards) {
  return select(drop >= outwards, drop - outwards, select(drop <= -inwards, drop + inwards, 0));
}

}  // namespace fluvia::reservoir
