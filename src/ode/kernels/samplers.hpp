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
  Real h;  ///< Of the whole step.

  FLUVIA_FN Mask holds(const Real& time) const { return accepted && (time < end || (last && time <= end)); }

  FLUVIA_FN Real share(const System<Spec, Lane>& system, const Real& time) const {
    return max(((time - system.t) - system.t_rest) / h, 0);
  }
};

/// Writes the saved variables at the save times.
template <class Spec, class Lane>
class SeriesSampler {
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

  FLUVIA_FN void sample(const Batch& batch, const Lane& lane, const Int& run,
                        const System<Spec, Lane>& system, const Stretch<Spec, Lane>& stretch,
                        const Interpolant<Spec, Real>& solution) {
    for (Mask due; any(due = stretch.holds(next_time_));) {
      const Real time = min(next_time_, stretch.end);
      Array<Real, Spec::saved> values;
      Spec::save(time, solution(stretch.share(system, time)), system.p, values);
      const Int row = (run * batch.save_times.size + written_) * int(Spec::saved);
      for (int k = 0; k < Spec::saved; ++k)
        lane.scatter_if(due, batch.series.as<Scalar>(), row + k, values[k]);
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

/// Feeds evenly spaced samples to the statistics, and writes those at the end of each window.
template <class Spec, class Lane>
class SummarySampler {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  FLUVIA_FN const Real& next_time() const { return next_time_; }
  FLUVIA_FN Real written() const { return convert<Scalar>(windows_); }

  FLUVIA_FN void rewind(const Batch& batch, Mask wanted) {
    set_if(wanted, taken_, 0);
    set_if(wanted, windows_, 0);
    start_window(wanted);
    look_ahead(batch);
  }

  FLUVIA_FN void sample(const Batch& batch, const Lane& lane, const Int& run,
                        const System<Spec, Lane>& system, const Stretch<Spec, Lane>& stretch,
                        const Interpolant<Spec, Real>& solution) {
    for (Mask due; any(due = stretch.holds(next_time_));) {
      const Real time = min(next_time_, stretch.end);
      Array<Real, Spec::summarised> values;
      Spec::summarise(time, solution(stretch.share(system, time)), system.p, values);
      const SamplePlace<Lane> place{due, time, taken_, 1 / (in_window_ + 1), row(batch, run)};
      unrolled<0, Spec::summarised>([&](auto v) {
        statistics_[v.value].template add<decltype(v)::value>(batch, lane, place, values[v.value]);
      });
      set_if(due, taken_, taken_ + 1);
      set_if(due, in_window_, in_window_ + 1);
      look_ahead(batch);
      close_window(batch, lane, run, in_window_ == Scalar(batch.window_samples));
    }
  }

  FLUVIA_FN void close_window(const Batch& batch, const Lane& lane, const Int& run, Mask wanted) {
    wanted = wanted && in_window_ > 0;
    if (!any(wanted)) return;
    unrolled<0, Spec::summarised>([&](auto v) {
      statistics_[v.value].template write<decltype(v)::value>(batch, lane, row(batch, run), in_window_,
                                                              wanted);
    });
    set_if(wanted, windows_, windows_ + 1);
    start_window(wanted);
  }

 private:
  FLUVIA_FN Int row(const Batch& batch, const Int& run) const {
    return (run * batch.windows + windows_) * int(Spec::summary_columns);
  }

  FLUVIA_FN void start_window(Mask wanted) {
    set_if(wanted, in_window_, 0);
    for (int v = 0; v < Spec::summarised; ++v) statistics_[v].start_window(wanted);
  }

  FLUVIA_FN void look_ahead(const Batch& batch) {
    const Real time = batch.summary_start.as<Scalar>() + (taken_ + 1) * batch.summary_interval.as<Scalar>();
    next_time_ =
        select(taken_ < Scalar(batch.summary_samples), min(time, batch.end.as<Scalar>()), infinity<Scalar>());
  }

  Real taken_ = 0;
  Real in_window_ = 0;
  Int windows_ = 0;
  Real next_time_ = infinity<Scalar>();
  Array<Statistics<Spec, Lane>, Spec::summarised> statistics_;
};

}  // namespace fluvia::ode
