#include "ode/input/spline.hpp"

#include <algorithm>
#include <array>

namespace fluvia::ode {
namespace {

using Values = std::vector<double>;

struct Intervals {
  Values widths;
  Values secants;

  Intervals(const Values& times, const Values& values) {
    for (std::size_t i = 1; i < times.size(); ++i) {
      widths.push_back(times[i] - times[i - 1]);
      secants.push_back((values[i] - values[i - 1]) / widths.back());
    }
  }
};

/// The slopes that make the curvature continuous, between the given end slopes.
Values clamped_slopes(const Values& widths, const Values& secants, double first, double last) {
  const std::size_t n = widths.size();
  Values slopes(n + 1, first);
  Values upper(n);
  for (std::size_t i = 1; i < n; ++i) {
    const double pivot = 2 * (widths[i - 1] + widths[i]) - widths[i] * upper[i - 1];
    upper[i] = widths[i - 1] / pivot;
    slopes[i] =
        (3 * (widths[i] * secants[i - 1] + widths[i - 1] * secants[i]) - widths[i] * slopes[i - 1]) / pivot;
  }
  slopes[n] = last;
  for (std::size_t i = n - 1; i > 0; --i) slopes[i] -= upper[i] * slopes[i + 1];
  return slopes;
}

/// How far a spline is from its two end conditions.
std::array<double, 2> end_faults(const Values& widths, const Values& secants, const Values& s,
                                 bool periodic) {
  const std::size_t n = widths.size();
  if (periodic) {
    return {s[0] - s[n], (3 * secants[0] - 2 * s[0] - s[1]) / widths[0] +
                             (3 * secants[n - 1] - 2 * s[n] - s[n - 1]) / widths[n - 1]};
  }
  const auto cubic = [&](std::size_t i) {
    return (s[i] + s[i + 1] - 2 * secants[i]) / (widths[i] * widths[i]);
  };
  if (n == 2) return {cubic(0), cubic(1)};
  return {cubic(0) - cubic(1), cubic(n - 1) - cubic(n - 2)};
}

}  // namespace

Values monotone_slopes(const Values& times, const Values& values, bool periodic) {
  const Intervals intervals(times, values);
  const Values& widths = intervals.widths;
  const Values& secants = intervals.secants;
  const std::size_t n = widths.size();
  if (n == 1) return {secants[0], secants[0]};
  const auto between = [&](std::size_t a, std::size_t b) {
    if (secants[a] * secants[b] <= 0) return 0.0;
    const double share = (widths[a] + 2 * widths[b]) / (3 * (widths[a] + widths[b]));
    return 1 / (share / secants[a] + (1 - share) / secants[b]);
  };
  const auto at_end = [&](std::size_t outer, std::size_t inner) {
    const double parabola =
        secants[outer] + (secants[outer] - secants[inner]) * widths[outer] / (widths[outer] + widths[inner]);
    return std::clamp(parabola, std::min(0.0, 3 * secants[outer]), std::max(0.0, 3 * secants[outer]));
  };
  Values slopes = {periodic ? between(n - 1, 0) : at_end(0, 1)};
  for (std::size_t i = 1; i < n; ++i) slopes.push_back(between(i - 1, i));
  slopes.push_back(periodic ? between(n - 1, 0) : at_end(n - 1, n - 2));
  return slopes;
}

Values spline_slopes(const Values& times, const Values& values, bool periodic) {
  const Intervals intervals(times, values);
  const Values& widths = intervals.widths;
  const Values& secants = intervals.secants;
  if (widths.size() == 1) return {secants[0], secants[0]};
  // The faults are linear in the two end slopes.
  const auto faults = [&](const Values& rises, double first, double last) {
    return end_faults(widths, rises, clamped_slopes(widths, rises, first, last), periodic);
  };
  const Values flat(widths.size());
  const auto r = faults(secants, 0, 0);
  const auto a = faults(flat, 1, 0);
  const auto b = faults(flat, 0, 1);
  const double determinant = a[0] * b[1] - a[1] * b[0];
  return clamped_slopes(widths, secants, (r[1] * b[0] - r[0] * b[1]) / determinant,
                        (r[0] * a[1] - r[1] * a[0]) / determinant);
}

}  // namespace fluvia::ode
