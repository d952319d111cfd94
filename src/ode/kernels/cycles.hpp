#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Under `[pacing]` a run is one cycle, and is repeated from its last state until it ends where it began. The
/// model's last own state counts the cycles.
template <class Spec, class Lane>
class Cycles {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Equations = System<Spec, Lane>;
  static constexpr int count = Spec::own_states - 1;

 public:
  FLUVIA_FN void begin(const Equations& system, Mask wanted) { copy_if(wanted, first_, system.y); }

  FLUVIA_FN Mask is_steady(const Batch& batch, const Equations& system) const {
    Mask steady = true;
    for (int i = 0; i < Spec::states; ++i) {
      if (system.is_counter(i)) continue;
      const Real allowed = batch.cycle_tolerance.as<Scalar>() * abs(system.y[i]) + system.tolerance(i, 0);
      steady = steady && abs(system.y[i] - first_[i]) <= allowed;
    }
    return steady;
  }

  FLUVIA_FN static Mask are_spent(const Batch& batch, const Equations& system) {
    return system.y[count] >= Scalar(batch.max_cycles);
  }

  /// The state from which the next cycle starts. Its doses are still to come.
  FLUVIA_FN static Array<Real, Spec::states> next_start(const Equations& system) {
    Array<Real, Spec::states> y = system.y;
    for (int i = Spec::first_counter; i < count; ++i) y[i] = 0;
    y[count] += 1;
    return y;
  }

 private:
  Array<Real, Spec::paces ? Spec::states : 0> first_{};
};

}  // namespace fluvia::ode
