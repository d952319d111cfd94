#pragma once

// The host's bookkeeping is differenced: summary vectors, the shares of groups, users' formulas and aquifers.

#include <algorithm>
#include <cmath>
#include <span>

namespace fluvia::reservoir {

/// Adds the slopes of `f()` by each of `numbers` to `bars`, from differences of second order. They go away
/// from zero, where rates have their kinks. A number that is zero is at its least, so nothing moves it to
/// first order, and it is passed over, as is an undefined one. A jump is an event, which is held, so it has
/// no slope. `scale` is the size of the numbers that the others are added to; by default the largest.
template <class F>
void add_slopes(std::span<double> numbers, std::span<double> bars, F&& f, double scale = 0) {
  if (scale == 0) {
    for (const double number : numbers) scale = std::max(scale, std::abs(number));
  }
  const double here = scale > 0 ? f() : 0;
  for (std::size_t k = 0; k < numbers.size(); ++k) {
    const double number = numbers[k];
    if (number == 0 || std::isnan(number)) continue;
    const double step = std::copysign(1e-6 * std::max(std::abs(number), 1e-3 * scale), number);
    numbers[k] = number + step;
    const double near = f() - here;
    numbers[k] = number + 2 * step;
    const double far = f() - here;
    numbers[k] = number;
    const bool is_smooth = std::abs(far - 2 * near) <= 0.5 * std::abs(near);
    if (is_smooth) bars[k] += (2 * near - 0.5 * far) / step;
  }
}

template <class F>
void add_slope(double& number, double& bar, F&& f) {
  add_slopes({&number, 1}, {&bar, 1}, f);
}

}  // namespace fluvia::reservoir
