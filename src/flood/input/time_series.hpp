#pragma once

#include <vector>

namespace fluvia::flood {

/// A function of time. It keeps its first value before the first time, and its last after the last.
class TimeSeries {
 public:
  /// With `step`, each value holds until the next time.
  enum class Interpolation { linear, step };

  TimeSeries(double constant = 0) : times_{0}, values_{constant} {}
  /// The times rise strictly.
  TimeSeries(std::vector<double> times, std::vector<double> values, Interpolation interpolation);

  double at(double time) const;
  /// The exact mean over an interval, or the value at `from` if it is empty.
  double mean(double from, double to) const;
  /// The largest value in an interval.
  double highest(double from, double to) const;
  /// The first jump after `time`; infinite if there is none.
  double next_jump(double time) const;
  /// The time from which the value is constant.
  double last_change() const;

  /// Times and values in turn, which two series share if they are the same function before `time`.
  std::vector<double> points_until(double time) const;

  TimeSeries scaled(double factor, double offset = 0) const;

 private:
  /// The index of the first time after `time`.
  std::size_t after(double time) const;

  std::vector<double> times_;
  std::vector<double> values_;
  Interpolation interpolation_ = Interpolation::step;
};

}  // namespace fluvia::flood
