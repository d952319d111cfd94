#include "ode/scheme/device_sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::ode {

DeviceSweep::DeviceSweep(device::Device& device, const Sweep& sweep, device::Precision precision,
                         int capacity)
    : sweep_(sweep), values_(device, precision, static_cast<std::size_t>(capacity) * sweep.width()) {
  if (sweep.axes().empty()) return;
  module_.emplace(device, "ode_sweep", std::vector<std::string>{"ode/kernels/sweep.hpp"},
                  fmt::format("struct Spec {{ using Scalar = {}; }};", device::scalar_name(precision)));
  from_points_.emplace(*module_);
  if (device.traits().double_precision) range_.emplace(*module_);
  long long most_values = 0;
  for (const Sweep::Axis& axis : sweep.axes()) {
    if (is_computed(axis)) continue;
    most_values = std::max(most_values, std::min<long long>(axis.count, capacity) * axis.width);
  }
  points_ = {device, precision, static_cast<std::size_t>(most_values)};
}

RealView DeviceSweep::make(long long first_run, int runs) {
  if (runs == 0) return values_;
  int column = 0;
  long long stride = sweep_.runs();
  for (const Sweep::Axis& axis : sweep_.axes()) {
    stride /= axis.count;
    const AxisWalk walk{.stride = stride, .runs_before = first_run % stride};
    const long long first_point = first_run / stride % axis.count;
    const RealView own = columns(column, axis.width, runs);
    column += axis.width;
    if (is_computed(axis)) {
      (*range_)(runs, {.walk = walk,
                       .first_point = first_point,
                       .count = axis.count,
                       .from = axis.from,
                       .to = axis.to,
                       .column = own});
      continue;
    }
    const int met = static_cast<int>(std::min<long long>(axis.count, walk.points_passed(runs - 1) + 1));
    std::vector<double> points;
    for (int point = 0; point < met; ++point) {
      for (int name = 0; name < axis.width; ++name)
        points.push_back(axis.value((first_point + point) % axis.count, name));
    }
    points_.upload(points);
    (*from_points_)(runs, {.walk = walk,
                           .points = points_,
                           .point_count = met,
                           .names = axis.width,
                           .columns = own,
                           .runs = runs});
  }
  return values_;
}

RealView DeviceSweep::columns(int first, int count, int runs) const {
  const std::size_t bytes_before = values_.element_bytes() * first * runs;
  return {static_cast<std::byte*>(values_.address()) + bytes_before, count * runs};
}

}  // namespace fluvia::ode
