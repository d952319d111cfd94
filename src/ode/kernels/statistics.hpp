#pragma once

#include "ode/kernels/action_potential.hpp"

namespace fluvia::ode {

/// Where a value stands in its run and its window.
template <class Lane>
struct SamplePlace {
  typename Lane::Mask wanted;
  typename Lane::Real time;
  typename Lane::Int row;  ///< Where the window's results start.
};

/// The running statistics of summarised variable number `v`. Those that nobody asked for fold away.
template <class Spec, class Lane>
class Statistics {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  template <int v, Statistic statistic>
  static constexpr int column = static_cast<int>(Spec::Columns::at[v][int(statistic)]);
  template <int v, Statistic... statistics>
  static constexpr bool asks = ((column<v, statistics> >= 0) || ...);
  template <int v>
  static constexpr bool asks_extremes = asks<v, Statistic::min, Statistic::max, Statistic::max_magnitude,
                                             Statistic::time_of_min, Statistic::time_of_max>;
  template <int v>
  static constexpr bool asks_turns = asks<v, Statistic::peaks, Statistic::troughs>;

  FLUVIA_FN void rewind(Mask wanted) {
    set_if(wanted, direction_, 0);
    set_if(wanted, extreme_, infinity<Scalar>());
  }

  FLUVIA_FN void start_window(Mask wanted) {
    set_if(wanted, mean_, 0);
    set_if(wanted, squares_, 0);
    for (int k = 0; k < 3; ++k) {
      set_if(wanted, lowest_[k], infinity<Scalar>());
      set_if(wanted, highest_[k], -infinity<Scalar>());
    }
    for (int k = 0; k < 2; ++k) set_if(wanted, turns_[k], 0);
    if constexpr (Spec::measures_potentials) {
      apd50_.start_window(wanted);
      apd90_.start_window(wanted);
    }
  }

  /// Takes in a `weight` of values with this mean and variance. `share` is that over the window's weight so
  /// far. This is Welford's update. The mean is always kept, since it carries a NaN to the results.
  template <int v>
  FLUVIA_FN void weigh(Mask wanted, const Real& weight, const Real& share, const Real& mean,
                       const Real& variance) {
    const Real deviation = mean - mean_;
    set_if(wanted, mean_, mean_ + deviation * share);
    if constexpr (asks<v, Statistic::std, Statistic::rms>)
      set_if(wanted, squares_, squares_ + weight * (variance + deviation * (mean - mean_)));
  }

  /// Takes the next point of the variable's path, which is monotone between such points. `noise` is how far
  /// the tolerances leave it open.
  template <int v>
  FLUVIA_FN void visit(const Batch& batch, const Lane& lane, const SamplePlace<Lane>& place, const Real& x,
                       const Real& noise) {
    if constexpr (asks<v, Statistic::time_of_min>)
      set_if(place.wanted && x < lowest_[0], extreme_times_[0], place.time);
    if constexpr (asks<v, Statistic::time_of_max>)
      set_if(place.wanted && x > highest_[0], extreme_times_[1], place.time);
    if constexpr (asks_extremes<v>) widen(0, x, place.wanted);
    if constexpr (asks_turns<v>) follow_turns<v>(batch, lane, place, x, noise);
  }

  template <int v>
  FLUVIA_FN void follow_potential(Mask wanted, const Real& time, const Real& x) {
    if constexpr (asks<v, Statistic::apd50>) apd50_.follow(wanted, time, x);
    if constexpr (asks<v, Statistic::apd90>) apd90_.follow(wanted, time, x);
  }

  /// Takes a value of the derivative of that order.
  FLUVIA_FN void widen(int order, const Real& x, Mask wanted) {
    set_if(wanted, lowest_[order], min(x, lowest_[order]));
    set_if(wanted, highest_[order], max(x, highest_[order]));
  }

  /// Gives the turn that is under way a better `time`, if it is at the value `x` and of the sign of `rise`.
  FLUVIA_FN void place_turn(Mask wanted, const Real& x, const Real& rise, const Real& time) {
    set_if(wanted && x == extreme_ && direction_ * rise > 0, turn_time_, time);
  }

  /// What does not exist, such as a third peak of two, is not finite.
  template <int v>
  FLUVIA_FN void write(const Batch& batch, const Lane& lane, const Int& row, const Real& weight,
                       Mask wanted) const {
    const View<Scalar> out = batch.summaries.as<Scalar>();
    const Real variance = squares_ / weight;
    // In the order of `Statistic`.
    const Array<Real, int(Statistic::count)> values{
        {mean_, sqrt(variance), sqrt(variance + square(mean_)), lowest_[0], highest_[0],
         max(-lowest_[0], highest_[0]), extreme_times_[0], extreme_times_[1], turns_[0], turns_[1],
         lowest_[1], highest_[1], lowest_[2], highest_[2], apd50_.duration(), apd90_.duration()}};
    unrolled<0, int(Statistic::count)>([&](auto s) {
      constexpr auto statistic = static_cast<Statistic>(decltype(s)::value);
      constexpr int at = column<v, statistic>;
      if constexpr (at >= 0) {
        lane.scatter_if(wanted, out, row + at, select(is_finite(mean_), values[s.value], mean_));
        if constexpr (statistic == Statistic::peaks || statistic == Statistic::troughs) {
          for (int k = 0; k < Spec::max_peaks; ++k) {
            lane.scatter_if(wanted && values[s.value] <= Scalar(k), out, row + (at + 1 + k),
                            infinity<Scalar>());
          }
        }
      }
    });
  }

 private:
  /// A turn counts once the variable has come back from it by more than the integration's noise.
  template <int v>
  FLUVIA_FN void follow_turns(const Batch& batch, const Lane& lane, const SamplePlace<Lane>& place,
                              const Real& x, const Real& noise) {
    set_if(place.wanted && !is_finite(extreme_), extreme_, x);
    const Mask further = place.wanted && direction_ * (x - extreme_) > 0;
    const Real least_turn = 10 * max(noise, batch.rtol.as<Scalar>() * abs(extreme_));
    const Mask turns = place.wanted && !further && abs(x - extreme_) > least_turn;
    if (any(turns)) {
      record<column<v, Statistic::peaks>>(batch, lane, place.row, turns_[0], turns && direction_ > 0);
      record<column<v, Statistic::troughs>>(batch, lane, place.row, turns_[1], turns && direction_ < 0);
      set_if(turns, direction_, select(x > extreme_, Scalar(1), Scalar(-1)));
    }
    set_if(turns || further, extreme_, x);
    set_if(turns || further, turn_time_, place.time);
  }

  template <int at>
  FLUVIA_FN void record(const Batch& batch, const Lane& lane, const Int& row, Real& count,
                        Mask wanted) const {
    if constexpr (at >= 0) {
      lane.scatter_if(wanted && count < Scalar(Spec::max_peaks), batch.summaries.as<Scalar>(),
                      row + (at + 1) + convert<int>(count), turn_time_);
      set_if(wanted, count, count + 1);
    }
  }

  Real mean_ = 0;
  Real squares_ = 0;
  Array<Real, 3> lowest_{};  ///< Of the variable and its first two derivatives.
  Array<Real, 3> highest_{};
  Array<Real, 2> extreme_times_{};
  Real direction_ = 0;  ///< 1 on the way to a peak, -1 to a trough, 0 before the first move.
  Real extreme_ = 0;
  Real turn_time_ = 0;
  Array<Real, 2> turns_{};  ///< The counts of peaks and troughs.
  ActionPotential<Lane, 50> apd50_;
  ActionPotential<Lane, 90> apd90_;
};

/// The statistics of all summarised variables, window by window.
template <class Spec, class Lane>
class Windows {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  using Values = Array<Real, Spec::summarised>;

  FLUVIA_FN Statistics<Spec, Lane>& operator[](int v) { return statistics_[v]; }
  FLUVIA_FN Real written() const { return convert<Scalar>(written_); }
  /// The samples or the time in the present window.
  FLUVIA_FN const Real& weight() const { return weight_; }
  FLUVIA_FN void add_weight(Mask wanted, const Real& weight) { set_if(wanted, weight_, weight_ + weight); }

  FLUVIA_FN Int row(const Batch& batch, const Int& run) const {
    return (run * batch.windows + written_) * int(Spec::summary_columns);
  }

  /// How far the tolerances leave each variable open at a point.
  FLUVIA_FN static Values noise(const System<Spec, Lane>& system, const Real& time,
                                const Array<Real, Spec::states>& y) {
    Array<Real, Spec::states> tolerance;
    for (int i = 0; i < Spec::states; ++i) tolerance[i] = system.tolerance(i, abs(y[i]));
    Values values;
    Spec::summary_noise(time, y, system.p, tolerance, values);
    for (int v = 0; v < Spec::summarised; ++v) values[v] = select(is_finite(values[v]), values[v], 0);
    return values;
  }

  FLUVIA_FN void rewind(Mask wanted) {
    set_if(wanted, written_, 0);
    for (int v = 0; v < Spec::summarised; ++v) statistics_[v].rewind(wanted);
    start(wanted);
  }

  /// Writes the present window's results, and starts the next.
  FLUVIA_FN void close(const Batch& batch, const Lane& lane, const Int& run, Mask wanted) {
    if (!any(wanted)) return;
    unrolled<0, Spec::summarised>([&](auto v) {
      statistics_[v.value].template write<decltype(v)::value>(batch, lane, row(batch, run), weight_, wanted);
    });
    set_if(wanted, written_, written_ + 1);
    start(wanted);
  }

 private:
  FLUVIA_FN void start(Mask wanted) {
    set_if(wanted, weight_, 0);
    for (int v = 0; v < Spec::summarised; ++v) statistics_[v].start_window(wanted);
  }

  Real weight_ = 0;
  Int written_ = 0;
  Array<Statistics<Spec, Lane>, Spec::summarised> statistics_;
};

}  // namespace fluvia::ode
