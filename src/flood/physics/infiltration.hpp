#pragma once

#include "flood/physics/water.hpp"

namespace fluvia::flood {

enum class InfiltrationLaw : int { none, horton, green_ampt };

/// The depth that Horton's rate f = final + (initial - final) exp(-decay t) takes up in a step that starts
/// after `wet_time` under water. The integral is a series, which does not cancel in short steps.
template <class Real>
FLUVIA_FN Real horton_capacity(const Real& final_rate, const Real& initial_rate, const Real& decay,
                               const Real& wet_time, ScalarOf<Real> step) {
  const Real widening = 1 + square(decay * step) * ScalarOf<Real>(1. / 24);
  return step * (final_rate + (initial_rate - final_rate) * widening * exp(-decay * (wet_time + step / 2)));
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

}  // namespace fluvia::flood
