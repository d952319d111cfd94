#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Keeps a system's default absolute tolerances. That of a state is `Batch::atol` times the largest size that
/// the state has had in its run, up to a size of 1. So it only ever rises.
template <class Spec, class Lane>
class Tolerances {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Equations = System<Spec, Lane>;

 public:
  FLUVIA_FN void start(const Batch& batch, Equations& system, Mask wanted) {
    for (int i = 0; i < Spec::states; ++i) {
      set_if(wanted, system.own_atol[i], batch.least_atol.as<const Scalar>()[i]);
      from_zero_[i] = (wanted && system.y[i] == 0) || (!wanted && from_zero_[i]);
    }
    follow(system);
  }

  /// A state that starts from 0 has no size of its own at first. It counts as a small share of the largest,
  /// or a long chain of such states would hold the steps back for values that are nothing to the others.
  FLUVIA_FN void follow(Equations& system) const {
    constexpr Scalar share = is_same<Scalar, float> ? 1e-8F : 1e-10F;
    constexpr Scalar size_of_nothing = is_same<Scalar, float> ? 1e-5F : 1e-10F;
    Real largest = size_of_nothing;
    for (int i = 0; i < Spec::states; ++i) largest = max(abs(system.y[i]), largest);
    const Real borrowed = share * min(largest, 1);
    for (int i = 0; i < Spec::states; ++i)
      raise(system, i, system.atol[i] * max(abs(system.y[i]), select(from_zero_[i], borrowed, 0)), true);
  }

  /// Gives way where a step of length `h` was `rejected` for a tolerance that cannot be met: one below the
  /// rounding of a rate whose terms cancel, or one that needs steps shorter than the last digit of the time.
  FLUVIA_FN void relax(Equations& system, const Real& h, Mask rejected) const {
    if (!any(rejected)) return;
    const Mask cornered = rejected && h < 4 * epsilon<Scalar>() * abs(system.t);
    Mask small = false;
    for (int i = 0; i < Spec::states; ++i) {
      raise(system, i, 1000 * system.own_atol[i], cornered);
      small = small ||
              (rejected && abs(system.y[i]) < sqrt(epsilon<Scalar>()) && system.own_atol[i] < system.atol[i]);
    }
    if constexpr (Spec::rounds) {
      if (!any(small)) return;
      Array<Real, Spec::states> scales;
      Spec::rounding_scales(system.t, system.y, system.p, scales);
      for (int i = 0; i < Spec::states; ++i)
        raise(system, i, 4 * epsilon<Scalar>() * h * scales[i], small && is_finite(scales[i]));
    }
  }

 private:
  FLUVIA_FN static void raise(Equations& system, int i, const Real& to, Mask wanted) {
    set_if(wanted, system.own_atol[i], min(max(to, system.own_atol[i]), system.atol[i]));
  }

  Array<Mask, Spec::scales_atol ? Spec::states : 0> from_zero_{};
};

}  // namespace fluvia::ode
