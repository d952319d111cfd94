#include "ode/input/spline.hpp"

#include <array>

namespace fluvia::ode {
namespace {

using Values = std::vector<double>;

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

Values spline_slopes(const Values& times, const Values& values, bool periodic) {
  Values widths;
  Values secants;
  for (std::size_t i = 1; i < times.size(); ++i) {
    widths.push_back(times[i] - times[i - 1]);
    secants.push_back((values[i] - values[i - 1]) / widths.back());
  }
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
