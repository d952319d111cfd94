#pragma once

#include "kernel/math.hpp"

namespace fluvia::reservoir {

/// What drives a phase from a cell to its neighbour. `half_head` is g / 2 times how much deeper the cell
/// lies.
template <class Real, class Value>
FLUVIA_FN Real potential_drop(const Real& pressure_drop, const Real& density_sum, const Value& half_head) {
  return pressure_drop - half_head * density_sum;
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
