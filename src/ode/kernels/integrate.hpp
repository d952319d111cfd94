#pragma once

#include "kernel/launch.hpp"
#include "ode/kernels/integrator.hpp"

namespace fluvia::ode {

/// Each lane integrates `batch.runs_per_lane` runs, one after another. Launch it over whole packs.
struct Integrate {
  using Launch = Lanes<SpecScalar, Work::uneven>;

  Batch batch;
  /// The host sets this, while the kernel runs, to have it return at once. It is empty where the host cannot.
  View<const int> cancelled;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Int = typename Lane::Int;
    using Mask = typename Lane::Mask;
    // Changing runs costs a pack about a step, so a lane that is done waits a little for its neighbours.
    constexpr int patience = 4;

    const int first = lane.first() * batch.runs_per_lane;
    const int end = min(first + Lane::width * batch.runs_per_lane, batch.runs);
    if (first >= end) return;
    Int next = lane.index() + (first - lane.first());
    Integrator<Spec, Lane> integrator(batch, lane);
    Mask holding = false;  // A run whose results are still to be stored.
    Mask idle = true;
    for (int waited = 0;;) {
      if (any(idle) && (!any(integrator.running()) || ++waited > patience)) {
        waited = 0;
        integrator.store(holding && idle);
        const Mask more = idle && next < end;
        holding = more || integrator.running();
        if (!any(holding)) return;
        const Int place = min(next, end - 1);
        integrator.load(batch.rows.size > 0 ? gather(batch.rows, place) : place, idle, more);
        set_if(more, next, next + int(Lane::width));
      }
      if (cancelled.size > 0) {
        const volatile int& flag = cancelled[0];
        if (flag != 0) return;
      }
      integrator.advance();
      idle = holding && !integrator.running();
    }
  }
};

}  // namespace fluvia::ode
