#include "reservoir/solve/stream_trend.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace fluvia::reservoir {

namespace {

/// Arps's exponent of linear flow. A slower decline is not trusted to last.
constexpr double greatest_slowing = 2;

/// The integral of the hyperbolic decline (1 + b t)^(-1/b) from 0 to `end` (Arps 1945).
double hyperbolic_total(double b, double end) {
  const double power = 1 - 1 / b;
  const double logarithm = std::log1p(b * end);
  return (power == 0 ? logarithm : std::expm1(power * logarithm) / power) / b;
}

}  // namespace

double StreamTrend::decline_time() const {
  return slope < 0 ? rate / -slope : std::numeric_limits<double>::infinity();
}

double StreamTrend::yield(double horizon) const {
  if (rate == 0) return 0;
  if (slope < 0) {
    const double time = decline_time();
    if (!(slowing > 0)) return -rate * time * std::expm1(-horizon / time);
    return rate * time * hyperbolic_total(std::min(slowing, greatest_slowing), horizon / time);
  }
  if (slope == 0 || ceiling <= rate) return rate * horizon;
  // The gap to the ceiling closes harmonically.
  const double gap = ceiling - rate;
  const double time = gap / slope;
  return ceiling * horizon - gap * time * hyperbolic_total(1, horizon / time);
}

}  // namespace fluvia::reservoir
