#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Measures the duration of the highest action potential in a window: from its steepest rise until it has
/// fallen `percent` of the way from its peak to the rest before it.
template <class Lane, int percent>
class ActionPotential {
  using Scalar = typename Lane::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;

 public:
  /// Infinite if there is none, or if it is not over.
  FLUVIA_FN const Real& duration() const { return duration_; }

  FLUVIA_FN void start_window(Mask wanted) {
    set_if(wanted, duration_, infinity<Scalar>());
    set_if(wanted, last_time_, infinity<Scalar>());
    set_if(wanted, peak_, -infinity<Scalar>());
    set_if(wanted, trough_, infinity<Scalar>());
    set_if(wanted, steepest_, 0);
    set_if(wanted, level_, -infinity<Scalar>());
  }

  /// Takes the next point of the potential, which is straight between such points.
  FLUVIA_FN void follow(Mask wanted, const Real& time, const Real& x) {
    const Mask onward = wanted && time > last_time_;
    const Real slope = (x - last_) / (time - last_time_);
    const Mask steeper = onward && slope > steepest_;
    set_if(steeper, steepest_, slope);
    set_if(steeper, steepest_time_, (time + last_time_) / 2);
    set_if(wanted, trough_, min(x, trough_));

    const Mask higher = onward && x > peak_ && x > last_;
    set_if(higher, peak_, x);
    set_if(higher, level_, x - Scalar(percent) / 100 * (x - trough_));
    set_if(higher, upstroke_, steepest_time_);
    set_if(higher, duration_, infinity<Scalar>());

    const Mask over = onward && last_ > level_ && x <= level_;
    set_if(over && !is_finite(duration_), duration_, time - (x - level_) / slope - upstroke_);
    set_if(over, steepest_, 0);
    set_if(over, trough_, x);
    set_if(wanted, last_, x);
    set_if(wanted, last_time_, time);
  }

 private:
  Real duration_ = 0;
  Real peak_ = 0;
  Real level_ = 0;
  Real upstroke_ = 0;
  // These three are of the time since the last action potential.
  Real trough_ = 0;
  Real steepest_ = 0;
  Real steepest_time_ = 0;
  Real last_ = 0;
  Real last_time_ = 0;
};

}  // namespace fluvia::ode
