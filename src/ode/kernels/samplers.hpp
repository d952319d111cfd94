#pragma once

#include "ode/kernels/interpolant.hpp"
#include "ode/kernels/statistics.hpp"

namespace fluvia::ode {

/// The part of an accepted step from which samples are taken. A sample at its very end is left to the
/// next step, and so sees a jump or a reset at that time, unless the run ends here.
template <class Spec, class Lane>
struct Stretch {
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;

  Mask accepted;
  Mask last;
  Real end;
  Real h;          ///< Of the whole step.
  Real reach = 1;  ///< The share of it that is taken.

  FLUVIA_FN Mask holds(const Real& time) const { return accepted && (time < end || (last && time <= end)); }

  FLUVIA_FN Real share(const System<Spec, Lane>& system, const Real& time) const {
    return max(((time - system.t) - system.t_rest) / h, 0);
  }
};

/// Takes a run through the save times.
template <class Spec, class Lane>
class SaveTimes {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  FLUVIA_FN const Real& next_time() const { return next_time_; }
  FLUVIA_FN Real written() const { return convert<Scalar>(written_); }

  FLUVIA_FN void rewind(const Batch& batch, Mask wanted) {
    set_if(wanted, written_, 0);
    look_ahead(batch);
  }

  /// Calls `take(due, index, values)` with the saved variables at each save time that a stretch holds.
  template <class Take>
  FLUVIA_FN void for_each_due(const Batch& batch, const System<Spec, Lane>& system,
                              const Stretch<Spec, Lane>& stretch, const Interpolant<Spec, Real>& solution,
                              const Take& take) {
    for (Mask due; any(due = stretch.holds(next_time_));) {
      const Real time = min(next_time_, stretch.end);
      Array<Real, Spec::saved> values;
      Spec::save(time, solution(stretch.share(system, time)), system.p, values);
      take(due, written_, values);
      set_if(due, written_, written_ + 1);
      look_ahead(batch);
    }
  }

 private:
  FLUVIA_FN void look_ahead(const Batch& batch) {
    const Mask more = written_ < batch.save_times.size;
    next_time_ =
        select(more, gather_if(more, batch.save_times.as<const Scalar>(), written_), infinity<Scalar>());
  }

  Int written_ = 0;
  Real next_time_ = infinity<Scalar>();
};

/// Writes the saved variables at the save times.
template <class Spec, class Lane>
class SeriesSampler : public SaveTimes<Spec, Lane> {
  using Int = typename Lane::Int;

 public:
  FLUVIA_FN void sample(const Batch& batch, const Lane& lane, const Int& run,
                        const System<Spec, Lane>& system, const Stretch<Spec, Lane>& stretch,
                        const Interpolant<Spec, typename Lane::Real>& solution) {
    this->for_each_due(batch, system, stretch, solution,
                       [&](typename Lane::Mask due, const Int& time, const auto& values) {
                         const Int row = (run * batch.save_times.size + time) * int(Spec::saved);
                         for (int k = 0; k < Spec::saved; ++k)
                           lane.scatter_if(due, batch.series.as<typename Spec::Scalar>(), row + k, values[k]);
                       });
  }
};

/// Feeds evenly spaced samples to the statistics, and writes those at the end of each window.
template <class Spec, class Lane>
class SummarySampler {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  FLUVIA_FN const Real& next_time() const { return next_time_; }
  FLUVIA_FN Windows<Spec, Lane>& windows() { return windows_; }

  FLUVIA_FN void rewind(const Batch& batch, Mask wanted) {
    set_if(wanted, taken_, 0);
    windows_.rewind(wanted);
    look_ahead(batch);
  }

  FLUVIA_FN void sample(const Batch& batch, const Lane& lane, const Int& run,
                        const System<Spec, Lane>& system, const Stretch<Spec, Lane>& stretch,
                        const Interpolant<Spec, Real>& solution) {
    for (Mask due; any(due = stretch.holds(next_time_));) {
      const SamplePlace<Lane> place{due, min(next_time_, stretch.end), windows_.row(batch, run)};
      const auto y = solution(stretch.share(system, place.time));
      Values values;
      Spec::summarise(place.time, y, system.p, values);
      const Values noise = windows_.noise(system, place.time, y);
      windows_.add_weight(due, 1);
      unrolled<0, Spec::summarised>([&](auto v) {
        this->template add<decltype(v)::value>(batch, lane, place, values[v.value], noise[v.value]);
      });
      set_if(due, taken_, taken_ + 1);
      look_ahead(batch);
      windows_.close(batch, lane, run, windows_.weight() == Scalar(batch.window_samples));
    }
  }

 private:
  using Values = typename Windows<Spec, Lane>::Values;

  template <int v>
  FLUVIA_FN void add(const Batch& batch, const Lane& lane, const SamplePlace<Lane>& place, const Real& x,
                     const Real& noise) {
    using S = Statistic;
    using Running = Statistics<Spec, Lane>;
    Running& statistics = windows_[v];
    if constexpr (Running::template asks<v, S::dxdt_min, S::dxdt_max, S::d2xdt2_min, S::d2xdt2_max, S::peaks,
                                         S::troughs>) {
      const Scalar interval = batch.summary_interval.as<Scalar>();
      const Real rise = x - previous_[v];
      const Real bend = rise - previous_rise_[v];
      if constexpr (Running::template asks<v, S::dxdt_min, S::dxdt_max>)
        statistics.widen(1, rise * (1 / interval), place.wanted && taken_ >= 1);
      if constexpr (Running::template asks<v, S::d2xdt2_min, S::d2xdt2_max>)
        statistics.widen(2, bend * square(1 / interval), place.wanted && taken_ >= 2);
      if constexpr (Running::template asks_turns<v>) {
        // The vertex of the parabola through the last three samples.
        const Mask turned = place.wanted && rise * previous_rise_[v] <= 0;
        statistics.place_turn(turned, previous_[v], previous_rise_[v],
                              place.time - (Scalar(0.5F) + rise / bend) * interval);
      }
      set_if(place.wanted, previous_[v], x);
      set_if(place.wanted, previous_rise_[v], rise);
    }
    statistics.template weigh<v>(place.wanted, 1, 1 / windows_.weight(), x, 0);
    statistics.template visit<v>(batch, lane, place, x, noise);
    statistics.template follow_potential<v>(place.wanted, place.time, x);
  }

  FLUVIA_FN void look_ahead(const Batch& batch) {
    const Real time = batch.summary_start.as<Scalar>() + (taken_ + 1) * batch.summary_interval.as<Scalar>();
    next_time_ =
        select(taken_ < Scalar(batch.summary_samples), min(time, batch.end.as<Scalar>()), infinity<Scalar>());
  }

  Real taken_ = 0;
  Real next_time_ = infinity<Scalar>();
  Values previous_{};
  Values previous_rise_{};
  Windows<Spec, Lane> windows_;
};

}  // namespace fluvia::ode
