#pragma once

#include "ode/kernels/system.hpp"

// The default absolute tolerance of a state is `Batch::atol` times the largest size that the state has had in
// its run, up to a size of 1. So it only ever rises.

namespace fluvia::ode {

template <class Spec, class Lane>
FLUVIA_FN void raise_atol(System<Spec, Lane>& system, int i, const typename Lane::Real& to,
                          typename Lane::Mask wanted) {
  set_if(wanted, system.own_atol[i], min(max(to, system.own_atol[i]), system.atol[i]));
}

template <class Spec, class Lane>
FLUVIA_FN void follow_sizes(System<Spec, Lane>& system) {
  for (int i = 0; i < Spec::states; ++i) raise_atol(system, i, system.atol[i] * abs(system.y[i]), true);
}

/// A state that starts from 0 has no size yet. It gets a small share of the largest, or a long chain of such
/// states would hold the steps back for values that are nothing to the others.
template <class Spec, class Lane>
FLUVIA_FN void start_atol(const Batch& batch, System<Spec, Lane>& system, typename Lane::Mask wanted) {
  using Scalar = typename Spec::Scalar;
  constexpr Scalar share = is_same<Scalar, float> ? 1e-9F : 1e-12F;
  constexpr Scalar size_of_nothing = is_same<Scalar, float> ? 1e-3F : 1e-9F;
  typename Lane::Real largest = 0;
  for (int i = 0; i < Spec::states; ++i) largest = max(largest, abs(system.y[i]));
  const auto borrowed = share * select(largest > 0, min(largest, 1), size_of_nothing);
  for (int i = 0; i < Spec::states; ++i) {
    set_if(wanted, system.own_atol[i], batch.least_atol.as<const Scalar>()[i]);
    raise_atol(system, i, system.atol[i] * select(system.y[i] == 0, borrowed, abs(system.y[i])), wanted);
  }
}

/// Gives way where a step of length `h` was `rejected` for a tolerance that cannot be met: one below the
/// rounding of a rate whose terms cancel, or one that needs steps shorter than the last digit of the time.
template <class Spec, class Lane>
FLUVIA_FN void relax_atol(System<Spec, Lane>& system, const typename Lane::Real& h,
                          typename Lane::Mask rejected) {
  using Scalar = typename Spec::Scalar;
  if (!any(rejected)) return;
  const auto cornered = rejected && h < 4 * epsilon<Scalar>() * abs(system.t);
  typename Lane::Mask small = false;
  for (int i = 0; i < Spec::states; ++i) {
    raise_atol(system, i, 1000 * system.own_atol[i], cornered);
    small = small ||
            (rejected && abs(system.y[i]) < sqrt(epsilon<Scalar>()) && system.own_atol[i] < system.atol[i]);
  }
  if constexpr (Spec::rounds) {
    if (!any(small)) return;
    Array<typename Lane::Real, Spec::states> scales;
    Spec::rounding_scales(system.t, system.y, system.p, scales);
    for (int i = 0; i < Spec::states; ++i)
      raise_atol(system, i, 4 * epsilon<Scalar>() * h * scales[i], small && is_finite(scales[i]));
  }
}

}  // namespace fluvia::ode
