#pragma once

#include "flood/physics/water.hpp"

namespace fluvia::flood {

enum class InfiltrationLaw : int { none, horton, green_ampt, curve_number };

/// The depth that Horton's rate f = final + (initial - final) exp(-decay t) takes up in a step that starts
/// at t = `wet_time`. The integral is a series, which does not cancel in short steps.
template <class Real>
FLUVIA_FN Real horton_capacity(const Real& final_rate, const Real& initial_rate, const Real& decay,
                               const Real& wet_time, ScalarOf<Real> step) {
  const Real widening = 1 + square(decay * step) * ScalarOf<Real>(1. / 24);
  return step * (final_rate + (initial_rate - final_rate) * widening * exp(-decay * (wet_time + step / 2)));
}

/// How far Horton's clock moves in a step in which the soil took up `taken` of its `capacity`: the time that
/// ponded water would have needed for that depth. So the capacity follows the water that went in, as in SWMM
/// (Reference Manual, volume I, chapter 4).
template <class Real>
FLUVIA_FN Real horton_time_used(const Real& final_rate, const Real& decay, const Real& taken,
                                const Real& capacity, ScalarOf<Real> step) {
  const Real unused = step * max(capacity - taken, 0) / nonzero(capacity);
  // Early in the step, the rate is above its mean over the whole step.
  const Real fading_share = max(1 - final_rate * step / nonzero(capacity), 0);
  return (step - unused) / (1 + fading_share * decay * unused / 2);
}

/// The depth that Green and Ampt's rate f = K (1 + storage / F) takes up in a step, where F is the depth
/// infiltrated so far and `storage` the suction head times the moisture deficit. The implicit midpoint rule
/// follows the square root in time with which it starts.
template <class Real>
FLUVIA_FN Real green_ampt_capacity(const Real& conductivity, const Real& storage, const Real& infiltrated,
                                   ScalarOf<Real> step) {
  const Real gravity_part = conductivity * step;
  const Real pull = 2 * gravity_part * storage;
  const Real middle = infiltrated + gravity_part / 2;
  return gravity_part + pull / nonzero(middle + sqrt(square(middle) + pull));
}

/// The runoff from all the rain so far, by the curve-number method (NRCS, TR-55, 1986), for a soil that can
/// retain a depth of `retention`.
template <class Real>
FLUVIA_FN Real curve_number_runoff(const Real& rain, const Real& retention) {
  const Real excess = max(rain - ScalarOf<Real>(0.2) * retention, 0);
  return square(excess) / nonzero(excess + retention);
}

}  // namespace fluvia::flood
