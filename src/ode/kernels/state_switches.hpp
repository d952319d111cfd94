#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Keeps the switches that depend on a state among a system's inputs.
///
/// A switch is held during a step, so that the step is smooth, and the step is cut where it changes. That
/// fails in two ways: the solution may slide along the switch, which then flips without end, or the switch
/// may guard a function's domain. The switch is then loose for a few steps, and left to the error control.
template <class Spec, class Lane>
class StateSwitches {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  using Values = Array<Real, Spec::state_switches>;
  using Equations = System<Spec, Lane>;

 public:
  /// Whether a switch that is held has another value at this point.
  FLUVIA_FN static Mask changed(const Real& time, const Vector& y, const Equations& system) {
    Mask result = false;
    if constexpr (Spec::state_switches > 0) {
      const Values now = values(time, y, system);
      for (int k = 0; k < Spec::state_switches; ++k)
        result = result || (now[k] != system.p[held(k)] && system.p[loose(k)] == 0);
    }
    return result;
  }

  FLUVIA_FN void rewind(Equations& system, Mask wanted) {
    for (int k = 0; k < Spec::state_switches; ++k) set_if(wanted, system.p[loose(k)], 0);
    just_cut_ = just_cut_ && !wanted;
    take(system, wanted);
  }

  /// Holds the values at the system's point.
  FLUVIA_FN static void take(Equations& system, Mask wanted) {
    const Values now = values(system.t, system.y, system);
    for (int k = 0; k < Spec::state_switches; ++k) set_if(wanted, system.p[held(k)], now[k]);
  }

  /// Follows an accepted step, which the system has taken. It may have been `cut` after a `share` of its
  /// length.
  FLUVIA_FN void pass(Equations& system, Mask accepted, Mask cut, const Real& share) {
    const Mask sliding = cut && just_cut_ && share < Scalar(1e-3F);
    just_cut_ = cut || (just_cut_ && !accepted);
    if (!any(cut || (accepted && system.any_loose()))) return;
    const Values now = values(system.t, system.y, system);
    for (int k = 0; k < Spec::state_switches; ++k) {
      Real& left = system.p[loose(k)];
      const Mask restless = now[k] != system.p[held(k)] && (sliding || left > 0);
      set_if(accepted && (cut || left > 0), system.p[held(k)], now[k]);
      set_if(accepted, left, select(restless, Scalar(loose_steps), max(left - 1, 0)));
    }
  }

  /// Follows a rejected step. It tells where one that was `not_finite` may do better now.
  FLUVIA_FN static Mask retry(Equations& system, Mask rejected, Mask not_finite) {
    Mask loosened = false;
    for (int k = 0; k < Spec::state_switches; ++k) {
      Real& left = system.p[loose(k)];
      loosened = loosened || (rejected && not_finite && left == 0);
      set_if(rejected && (not_finite || left > 0), left, Scalar(loose_steps));
    }
    return loosened;
  }

 private:
  static constexpr int loose_steps = 4;

  FLUVIA_FN static constexpr int held(int k) { return Spec::first_switch + 2 * k; }
  FLUVIA_FN static constexpr int loose(int k) { return held(k) + 1; }

  /// Two inlined copies could round differently, and a switch would then change twice.
  FLUVIA_NOINLINE static Values values(const Real& time, const Vector& y, const Equations& system) {
    Values now;
    Spec::switch_values(time, y, system.p, now);
    return now;
  }

  Mask just_cut_ = false;
};

}  // namespace fluvia::ode
