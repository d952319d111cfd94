#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// log2(x) to within 0.05, from the bits of `x`, and large for a NaN. Step control is a feedback loop
/// that needs no more, and a true `pow` would cost as much as the step of a small model.
template <class Lane>
FLUVIA_FN typename Lane::Real rough_log2(const typename Lane::Real& x) {
  using Scalar = typename Lane::Scalar;
  constexpr bool single = is_same<Scalar, float>;
  using Word = Conditional<single, unsigned, unsigned long>;
  using Words = typename Lane::template Of<Word>;
  constexpr Word exponent_bits = single ? 8 : 11;
  constexpr Scalar frame = 1 << exponent_bits;
  constexpr Scalar bias = frame / 2 - Scalar(1.043F);
  const Words shifted = (bit_cast<Words>(x) >> Words(exponent_bits)) | Words(bit_cast<Word>(frame));
  return bit_cast<typename Lane::Real>(shifted) - (frame + bias);
}

/// Chooses each step from the errors of the last ones: Hairer and Wanner, Solving Ordinary Differential
/// Equations II, IV.2 and IV.8, and Kennedy and Carpenter (2003) for PID. It works on logarithms.
template <class Spec, class Lane>
class StepSize {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  static constexpr Controller controller = Spec::controller;

 public:
  FLUVIA_FN const Real& proposal() const { return proposal_; }

  /// Forgets the past, at the start of a run or after an event.
  FLUVIA_FN void restart(const Batch& batch, const System<Spec, Lane>& system, Mask wanted,
                         const Real& longest) {
    Real first = batch.first_step.as<Scalar>();
    if constexpr (controller != Controller::fixed) {
      if (!any(first > 0)) first = estimate_first(system, batch.end.as<Scalar>() - batch.start.as<Scalar>());
      first = clamp(min(first, longest), 16 * smallest(batch, system.t), batch.max_step.as<Scalar>());
    }
    set_if(wanted, proposal_, first);
    for (int k = 0; k < 2; ++k) set_if(wanted, past_errors_[k], Scalar(lowest_past_error));
    set_if(wanted, past_step_, 0);
    just_rejected_ = just_rejected_ && !wanted;
  }

  /// Learns from an attempt with step `h`, which was `cut` short to land on a time. Unless it is `sound`,
  /// it has no error estimate.
  FLUVIA_FN void update(const Batch& batch, const Real& h, const Real& error, Mask sound, Mask accepted,
                        Mask cut) {
    if constexpr (controller == Controller::fixed) {
      proposal_ = select(sound, min(2 * proposal_, batch.first_step.as<Scalar>()), h / 2);
    } else {
      const Real level = rough_log2<Lane>(error);
      const Real growth = select(accepted, growth_after_success(level, h), safety - gain(1) * level);
      const Real ceiling = select(accepted && !just_rejected_, Scalar(most_growth), Scalar(0));
      const Real next = select(sound, h * rough_exp2(clamp(growth, Scalar(most_shrinking), ceiling)), h / 4);
      proposal_ = min(max(select(accepted && cut, proposal_, 0), next), batch.max_step.as<Scalar>());
      const Mask telling = accepted && !cut;
      if constexpr (controller == Controller::pid) set_if(telling, past_errors_[1], past_errors_[0]);
      if constexpr (controller != Controller::i)
        set_if(telling, past_errors_[0], max(level, Scalar(lowest_past_error)));
      if constexpr (controller == Controller::gustafsson) set_if(telling, past_step_, h);
      just_rejected_ = !accepted;
    }
  }

  FLUVIA_FN static Real smallest(const Batch& batch, const Real& t) {
    return max(abs(t) * (epsilon<Scalar>() / 1024), batch.min_step.as<Scalar>());
  }

 private:
  static constexpr Scalar safety = -0.152F;            // log2 0.9
  static constexpr Scalar most_shrinking = -2.1F;      // A factor of 0.2, through `rough_exp2`.
  static constexpr Scalar most_growth = 3.85F;         // A factor of 10.
  static constexpr Scalar lowest_past_error = -13.3F;  // An error of 0.01, squared.

  /// The factor on the logarithm of a squared error.
  FLUVIA_FN static constexpr Scalar gain(Scalar share) { return share / (2 * Spec::Method::error_order); }

  /// (1 + x ln 2 / 8)^8, which is close to 2^x near 0 and errs on the small side.
  FLUVIA_FN static Real rough_exp2(const Real& x) {
    return square(square(square(1 + Scalar(0.0866434F) * x)));
  }

  FLUVIA_FN Real growth_after_success(const Real& level, const Real& h) const {
    if constexpr (controller == Controller::pi) {
      return (safety + gain(0.4F) * past_errors_[0]) - gain(0.7F) * level;
    } else if constexpr (controller == Controller::pid) {
      return (safety + gain(0.31F) * past_errors_[0] - gain(0.1F) * past_errors_[1]) - gain(0.49F) * level;
    } else if constexpr (controller == Controller::gustafsson) {
      const Real trend = rough_log2<Lane>(h / past_step_) + gain(1) * (past_errors_[0] - level);
      return safety - gain(1) * level + min(trend, 0);
    } else {
      return safety - gain(1) * level;
    }
  }

  /// Hairer, Norsett and Wanner, Solving Ordinary Differential Equations I, II.4.
  FLUVIA_FN static Real estimate_first(const System<Spec, Lane>& system, Scalar span) {
    auto weights = system.weights(system.y);
    if constexpr (Spec::scales_atol) {
      // A state at 0 will have a size by the end of the step.
      for (int i = 0; i < Spec::states; ++i) set_if(system.y[i] == 0, weights[i], 1 / system.atol[i]);
    }
    const Real size = mean_square(system.y, weights);
    const Real slope = mean_square(system.f, weights);
    const Mask telling = size > Scalar(1e-10F) && slope > Scalar(1e-10F) && is_finite(slope);
    const Real probe =
        min(select(telling, Scalar(0.01F) * sqrt(size / slope), Scalar(1e-6F) * span), span / 100);
    Array<Real, Spec::states> y;
    Array<Real, Spec::states> change;
    for (int i = 0; i < Spec::states; ++i) y[i] = system.y[i] + probe * system.f[i];
    system.rates(system.t + probe, y, change);
    for (int i = 0; i < Spec::states; ++i) change[i] -= system.f[i];
    const Real level = rough_log2<Lane>(max(mean_square(change, weights) / square(probe), slope));
    return min(exp(Scalar(0.693147F) * gain(1) * (lowest_past_error - level)), 100 * probe);
  }

  Real proposal_ = 0;
  Array<Real, 2> past_errors_{};
  Real past_step_ = 0;
  Mask just_rejected_ = false;
};

}  // namespace fluvia::ode
