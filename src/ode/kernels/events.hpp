#pragma once

#include "ode/kernels/interpolant.hpp"

namespace fluvia::ode {

/// Watches a run's events. One fires when its condition comes to hold.
template <class Spec, class Lane>
class Events {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  using Flags = Array<Mask, Spec::events>;

 public:
  /// Where in a step the first events fire.
  struct Crossing {
    Real share = 1;
    Real time = 0;  ///< With `y`, the very point at which the conditions were seen to hold.
    Vector y{};
    Flags fires{};
    Mask any_fires = false;
    Mask stops = false;
  };

  FLUVIA_FN const Real& count(int event) const { return counts_[event]; }
  FLUVIA_FN const Real& last_time(int event) const { return times_[event]; }

  /// The time between the last two firings of an event that has just fired; infinite after its first.
  FLUVIA_FN const Real& gap() const { return gap_; }

  FLUVIA_FN void rewind(Mask wanted) {
    for (int e = 0; e < Spec::events; ++e) {
      holds_[e] = holds_[e] && !wanted;
      set_if(wanted, counts_[e], 0);
    }
  }

  /// Looks at a few places in a step that ends at `end`, then bisects.
  FLUVIA_FN Crossing find(const System<Spec, Lane>& system, const Real& h, const Real& end,
                          const Interpolant<Spec, Real>& solution, Mask wanted) {
    Crossing crossing;
    Real before = 0;
    const auto look = [&](const Real& share, Mask looking) {
      const Real time = select(share < 1, min(system.t + share * (h + system.t_rest), end), end);
      const Vector y = solution(share);
      const Flags now = conditions(time, y, system);
      Mask rises = false;
      for (int e = 0; e < Spec::events; ++e) rises = rises || (looking && now[e] && !holds_[e]);
      const Mask quiet = looking && !rises;
      for (int e = 0; e < Spec::events; ++e) {
        crossing.fires[e] = (rises && now[e] && !holds_[e]) || (!rises && crossing.fires[e]);
        holds_[e] = (quiet && now[e]) || (!quiet && holds_[e]);
      }
      if (any(rises)) {
        set_if(rises, crossing.share, share);
        set_if(rises, crossing.time, time);
        copy_if(rises, crossing.y, y);
      }
      set_if(quiet, before, share);
      crossing.any_fires = crossing.any_fires || rises;
    };
    constexpr int places = 8;
    constexpr int halvings = is_same<Scalar, float> ? 21 : 44;
    for (int k = 1; k <= places; ++k) look(Scalar(k) / places, wanted && !crossing.any_fires);
    if (!any(crossing.any_fires)) return crossing;
    for (int k = 0; k < halvings; ++k) look((before + crossing.share) / 2, crossing.any_fires);
    look(0, crossing.any_fires && before == 0);
    unrolled<0, Spec::events>([&](auto e) {
      if constexpr (Spec::Stops::at[0][decltype(e)::value] != 0)
        crossing.stops = crossing.stops || crossing.fires[e.value];
    });
    return crossing;
  }

  /// Applies the resets, in the order of the case, and returns the state after them.
  FLUVIA_FN Vector fire(const Crossing& crossing, const System<Spec, Lane>& system) {
    Array<Real, Spec::events> fires;
    for (int e = 0; e < Spec::events; ++e) fires[e] = select(crossing.fires[e], Scalar(1), Scalar(0));
    Vector y;
    Spec::reset(crossing.time, crossing.y, system.p, fires, y);
    const Flags now = conditions(crossing.time, y, system);
    gap_ = infinity<Scalar>();
    for (int e = 0; e < Spec::events; ++e) {
      // An event that a reset has brought about fires at the start of the next step.
      holds_[e] = (holds_[e] || crossing.fires[e]) && (now[e] || !crossing.any_fires);
      set_if(crossing.fires[e] && counts_[e] > 0, gap_, min(gap_, crossing.time - times_[e]));
      set_if(crossing.fires[e], counts_[e], counts_[e] + 1);
      set_if(crossing.fires[e], times_[e], crossing.time);
    }
    return y;
  }

 private:
  /// Two inlined copies could round differently, and an event would then fire twice.
  FLUVIA_NOINLINE static Flags conditions(const Real& time, const Vector& y,
                                          const System<Spec, Lane>& system) {
    Flags now;
    Spec::conditions(time, y, system.p, now);
    return now;
  }

  Flags holds_{};
  Real gap_ = 0;
  Array<Real, Spec::events> counts_{};
  Array<Real, Spec::events> times_{};
};

}  // namespace fluvia::ode
