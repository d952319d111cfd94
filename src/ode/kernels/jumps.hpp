#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Carries sensitivities over an event or a switch whose time depends on a parameter. Its shift is the
/// derivative of that time. On `arrive`, a sensitivity becomes that of the state at the moving time, to which
/// the derivatives of the resets apply. On `leave`, it becomes one at a fixed time again, by the new rates.
template <class Spec, class Lane>
class Jumps {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  using Equations = System<Spec, Lane>;

 public:
  /// What happens at the very start has a fixed time.
  FLUVIA_FN void rewind(Equations& system, Mask wanted) {
    set_if(wanted, time_, system.t);
    for (int k = 0; k < Spec::sensitivities; ++k) set_if(wanted, system.p[Spec::first_shift + k], 0);
  }

  /// `y` is the state just before a jump at `time`, which a step of length `h` has found.
  FLUVIA_FN void arrive(Equations& system, const Real& time, const Real& h, Vector& y, Mask wanted) {
    if (!any(wanted)) return;
    Vector f;
    system.rates(time, y, f);
    const Real window =
        Scalar(is_same<Scalar, float> ? 1e-3F : 1e-6F) * h + 64 * epsilon<Scalar>() * abs(time);
    Array<Real, Spec::sensitivities> shifts;
    Spec::jump_shifts(time, y, f, window, system.p, shifts);
    // A jump that another has set off moves with that one.
    for (int k = 0; k < Spec::sensitivities; ++k)
      set_if(wanted && time != time_, system.p[Spec::first_shift + k], shifts[k]);
    set_if(wanted, time_, time);
    move(system, f, 1, y, wanted);
  }

  FLUVIA_FN static void leave(Equations& system, Mask wanted) {
    move(system, system.f, -1, system.y, wanted);
  }

 private:
  FLUVIA_FN static void move(const Equations& system, const Vector& f, Scalar sign, Vector& y, Mask wanted) {
    constexpr int n = Spec::own_states;
    for (int k = 0; k < Spec::sensitivities; ++k) {
      const Real shift = sign * system.p[Spec::first_shift + k];
      for (int i = 0; i < n; ++i) set_if(wanted, y[(k + 1) * n + i], y[(k + 1) * n + i] + shift * f[i]);
    }
  }

  Real time_ = 0;
};

}  // namespace fluvia::ode
