#include "flood/input/time_series.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::flood {

TimeSeries::TimeSeries(std::vector<double> times, std::vector<double> values, Interpolation interpolation)
    : times_(std::move(times)), values_(std::move(values)), interpolation_(interpolation) {}

std::size_t TimeSeries::after(double time) const {
  return std::upper_bound(times_.begin(), times_.end(), time) - times_.begin();
}

double TimeSeries::at(double time) const {
  const std::size_t next = after(time);
  if (next == 0) return values_.front();
  if (next == times_.size() || interpolation_ == Interpolation::step) return values_[next - 1];
  return std::lerp(values_[next - 1], values_[next],
                   (time - times_[next - 1]) / (times_[next] - times_[next - 1]));
}

double TimeSeries::mean(double from, double to) const {
  double integral = 0;
  double start = from;
  for (std::size_t k = after(from); k < times_.size() && times_[k] < to; start = times_[k++]) {
    integral += (times_[k] - start) * at((start + times_[k]) / 2);
  }
  const double last = at((start + to) / 2);
  return start == from ? last : (integral + (to - start) * last) / (to - from);
}

double TimeSeries::highest(double from, double to) const {
  double largest = at(from);
  if (interpolation_ == Interpolation::linear) largest = std::max(largest, at(to));
  for (std::size_t k = after(from); k < times_.size() && times_[k] < to; ++k) {
    largest = std::max(largest, values_[k]);
  }
  return largest;
}

double TimeSeries::next_jump(double time) const {
  const std::size_t next = std::max<std::size_t>(after(time), 1);
  return interpolation_ == Interpolation::step && next < times_.size() ? times_[next] : INFINITY;
}

double TimeSeries::last_change() const {
  std::size_t k = values_.size() - 1;
  while (k > 0 && values_[k] == values_[k - 1]) --k;
  return k == 0 ? 0 : times_[k];
}

std::vector<double> TimeSeries::points_until(double time) const {
  std::vector<double> points;
  for (std::size_t k = 0; k < times_.size() && times_[k] < time; ++k)
    points.insert(points.end(), {times_[k], values_[k]});
  if (interpolation_ == Interpolation::linear || points.empty())
    points.insert(points.end(), {time, at(time)});
  return points;
}

TimeSeries TimeSeries::scaled(double factor, double offset) const {
  TimeSeries result = *this;
  for (double& value : result.values_) value = value * factor + offset;
  return result;
}

}  // namespace fluvia::flood
