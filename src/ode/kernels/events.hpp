#pragma once

#include "ode/kernels/signals.hpp"
#include "ode/kernels/state_switches.hpp"

namespace fluvia::ode {

/// Watches a run's events, each of which fires when its condition comes to hold, and its switches on states.
template <class Spec, class Lane>
class Events {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  using Flags = Array<Mask, Spec::events>;

 public:
  /// Where in a step the first events fire, or a switch changes.
  struct Crossing {
    Real share = 1;
    Real time = 0;  ///< With `y`, the very point at which the conditions were seen to hold.
    Vector y{};
    Flags fires{};
    Mask found = false;
    Mask any_fires = false;
    Mask stops = false;
  };

  FLUVIA_FN const Real& count(int event) const { return counts_[event]; }
  FLUVIA_FN const Real& last_time(int event) const { return times_[event]; }

  /// The time between the last two firings of an event that has just fired; infinite after its first.
  FLUVIA_FN const Real& gap() const { return gap_; }

  /// Tells that the state or the inputs have jumped, so that a condition may hold where the next step starts.
  FLUVIA_FN void disturb(Mask wanted) { disturbed_ = disturbed_ || wanted; }

  FLUVIA_FN void rewind(Mask wanted) {
    if constexpr (Spec::events > 0) disturb(wanted);
    for (int e = 0; e < Spec::events; ++e) {
      holds_[e] = holds_[e] && !wanted;
      set_if(wanted, counts_[e], 0);
    }
  }

  /// Follows `rewind`, once the system has its first state. Some events do not fire for a condition that
  /// holds there.
  FLUVIA_FN void overlook_start(const System<Spec, Lane>& system, Mask wanted) {
    const Flags now = conditions(system.t, system.y, system);
    unrolled<0, Spec::events>([&](auto e) {
      if constexpr (Spec::OverlookStart::at[0][decltype(e)::value] != 0)
        holds_[e.value] = holds_[e.value] || (wanted && now[e.value]);
    });
  }

  /// Walks through a step that ends at `end`, in parts over which nothing can change twice, so that a look at
  /// the end of each misses nothing. Then it bisects the part that holds a crossing.
  FLUVIA_FN Crossing find(const System<Spec, Lane>& system, const Real& h, const Real& end,
                          const Interpolant<Spec, Real>& solution, const Signals<Spec, Lane>& signals,
                          Mask wanted) {
    Crossing crossing;
    Real before = 0;
    const auto look = [&](const Real& share, Mask looking) {
      const Real time = select(share < 1, min(system.t + share * (h + system.t_rest), end), end);
      const Vector y = solution(share);
      Flags now{};
      if constexpr (Spec::events > 0) now = conditions(time, y, system);
      Mask crossed = looking && StateSwitches<Spec, Lane>::changed(time, y, system);
      for (int e = 0; e < Spec::events; ++e) crossed = crossed || (looking && now[e] && !holds_[e]);
      const Mask quiet = looking && !crossed;
      for (int e = 0; e < Spec::events; ++e) {
        crossing.fires[e] = (crossed && now[e] && !holds_[e]) || (!crossed && crossing.fires[e]);
        holds_[e] = (quiet && now[e]) || (!quiet && holds_[e]);
      }
      if (any(crossed)) {
        set_if(crossed, crossing.share, share);
        set_if(crossed, crossing.time, time);
        copy_if(crossed, crossing.y, y);
      }
      set_if(quiet, before, share);
      crossing.found = crossing.found || crossed;
    };
    constexpr Scalar shortest_part = is_same<Scalar, float> ? 0x1p-21F : 0x1p-44F;
    // Bounds never clear a condition that stays on its threshold but for rounding.
    constexpr int most_tries = 1000;
    Real length = select(disturbed_, Scalar(0), Scalar(1));
    disturbed_ = disturbed_ && !wanted;
    for (int tries = 0;; ++tries) {
      const Mask walking = wanted && !crossing.found && before < 1;
      const Mask bisecting = crossing.found && crossing.share - before > shortest_part;
      if (!any(walking || bisecting)) break;
      if (tries >= most_tries) length = Scalar(1.0 / 16);
      const Real to = min(before + length, 1);
      Mask doubtful = walking && length > shortest_part;
      doubtful = tries < most_tries && any(doubtful) ? doubtful && signals.may_change_twice(before, to)
                                                     : Mask(false);
      length = select(doubtful, max((to - before) / 4, shortest_part), select(length > 0, 2 * length, 1));
      const Mask looking = bisecting || (walking && !doubtful);
      if (any(looking)) look(select(bisecting, (before + crossing.share) / 2, to), looking);
    }
    for (int e = 0; e < Spec::events; ++e) crossing.any_fires = crossing.any_fires || crossing.fires[e];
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
  Mask disturbed_ = false;
  Real gap_ = 0;
  Array<Real, Spec::events> counts_{};
  Array<Real, Spec::events> times_{};
};

}  // namespace fluvia::ode
