#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// A sample's place in its run and its window.
template <class Lane>
struct SamplePlace {
  typename Lane::Mask wanted;
  typename Lane::Real time;
  typename Lane::Real earlier;  ///< The number of samples before this one in the run.
  typename Lane::Real share;    ///< One over the number of samples in the window so far.
  typename Lane::Int row;       ///< Where the window's results start.
};

/// The running statistics of summarised variable number `v`. Those that nobody asked for fold away.
template <class Spec, class Lane>
class Statistics {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Int = typename Lane::Int;
  using Mask = typename Lane::Mask;

 public:
  FLUVIA_FN void start_window(Mask wanted) {
    set_if(wanted, mean_, 0);
    set_if(wanted, squares_, 0);
    for (int k = 0; k < 3; ++k) {
      set_if(wanted, lowest_[k], infinity<Scalar>());
      set_if(wanted, highest_[k], -infinity<Scalar>());
    }
    for (int k = 0; k < 2; ++k) set_if(wanted, turns_[k], 0);
  }

  template <int v>
  FLUVIA_FN void add(const Batch& batch, const Lane& lane, const SamplePlace<Lane>& place, const Real& x) {
    using S = Statistic;
    // Welford's update. The mean is always kept, since it carries a NaN among the samples to the results.
    const Real deviation = x - mean_;
    set_if(place.wanted, mean_, mean_ + deviation * place.share);
    if constexpr (asks<v, S::std, S::rms>) set_if(place.wanted, squares_, squares_ + deviation * (x - mean_));
    if constexpr (asks<v, S::time_of_min>)
      set_if(place.wanted && x < lowest_[0], extreme_times_[0], place.time);
    if constexpr (asks<v, S::time_of_max>)
      set_if(place.wanted && x > highest_[0], extreme_times_[1], place.time);
    if constexpr (asks<v, S::min, S::max, S::max_magnitude, S::time_of_min, S::time_of_max>)
      widen(0, x, place.wanted);
    if constexpr (asks<v, S::dxdt_min, S::dxdt_max, S::d2xdt2_min, S::d2xdt2_max, S::peaks, S::troughs>) {
      const Real rise = x - previous_;
      if constexpr (asks<v, S::dxdt_min, S::dxdt_max>) widen(1, rise, place.wanted && place.earlier >= 1);
      if constexpr (asks<v, S::d2xdt2_min, S::d2xdt2_max>)
        widen(2, rise - previous_rise_, place.wanted && place.earlier >= 2);
      if constexpr (asks<v, S::peaks, S::troughs>) follow_turns<v>(batch, lane, place, x, rise);
      set_if(place.wanted, previous_, x);
      set_if(place.wanted, previous_rise_, rise);
    }
  }

  /// What does not exist, such as a third peak of two, is not finite.
  template <int v>
  FLUVIA_FN void write(const Batch& batch, const Lane& lane, const Int& row, const Real& samples,
                       Mask wanted) const {
    const View<Scalar> out = batch.summaries.as<Scalar>();
    const Scalar rate = 1 / batch.summary_interval.as<Scalar>();
    const Real variance = squares_ / samples;
    // In the order of `Statistic`.
    const Array<Real, int(Statistic::count)> values{
        {mean_, sqrt(variance), sqrt(variance + square(mean_)), lowest_[0], highest_[0],
         max(-lowest_[0], highest_[0]), extreme_times_[0], extreme_times_[1], turns_[0], turns_[1],
         lowest_[1] * rate, highest_[1] * rate, lowest_[2] * rate * rate, highest_[2] * rate * rate}};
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
  template <int v, Statistic statistic>
  static constexpr int column = static_cast<int>(Spec::Columns::at[v][int(statistic)]);
  template <int v, Statistic... statistics>
  static constexpr bool asks = ((column<v, statistics> >= 0) || ...);

  FLUVIA_FN void widen(int k, const Real& x, Mask wanted) {
    set_if(wanted, lowest_[k], min(x, lowest_[k]));
    set_if(wanted, highest_[k], max(x, highest_[k]));
  }

  /// A turn counts once the variable has come back from it by more than the integration's noise. Its
  /// time is that of the vertex of the parabola through three samples.
  template <int v>
  FLUVIA_FN void follow_turns(const Batch& batch, const Lane& lane, const SamplePlace<Lane>& place,
                              const Real& x, const Real& rise) {
    const Mask first = place.wanted && place.earlier == 0;
    set_if(first, direction_, 0);
    set_if(first, extreme_, x);
    const Mask further = direction_ * (x - extreme_) > 0;
    const Mask vertex = place.wanted && !further && previous_ == extreme_ && direction_ * previous_rise_ > 0;
    const Real back = Scalar(0.5F) - rise / (previous_rise_ - rise);
    set_if(vertex, turn_time_, place.time - back * batch.summary_interval.as<Scalar>());

    const Real noise = 10 * (batch.noise.as<Scalar>() + batch.rtol.as<Scalar>() * abs(extreme_));
    const Mask turns = place.wanted && !further && abs(x - extreme_) > noise;
    if (any(turns)) {
      record<column<v, Statistic::peaks>>(batch, lane, place.row, turns_[0], turns && direction_ > 0);
      record<column<v, Statistic::troughs>>(batch, lane, place.row, turns_[1], turns && direction_ < 0);
      set_if(turns, direction_, select(x > extreme_, Scalar(1), Scalar(-1)));
    }
    set_if(turns || (place.wanted && further), extreme_, x);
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
  Array<Real, 3> lowest_{};  ///< Of the samples, their differences and their second differences.
  Array<Real, 3> highest_{};
  Array<Real, 2> extreme_times_{};
  Real previous_ = 0;
  Real previous_rise_ = 0;
  Real direction_ = 0;  ///< 1 on the way to a peak, -1 to a trough, 0 before the first move.
  Real extreme_ = 0;
  Real turn_time_ = 0;
  Array<Real, 2> turns_{};  ///< The counts of peaks and troughs.
};

}  // namespace fluvia::ode
