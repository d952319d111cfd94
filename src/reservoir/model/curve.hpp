#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace fluvia::reservoir {

/// A piecewise linear function. `x` ascends strictly.
struct Curve {
  std::vector<double> x;
  std::vector<double> y;
};

/// Linear between the points, and constant beyond them.
inline double value_at(const Curve& curve, double x) {
  const std::size_t above = std::ranges::upper_bound(curve.x, x) - curve.x.begin();
  if (above == 0) return curve.y.front();
  if (above == curve.x.size()) return curve.y.back();
  return std::lerp(curve.y[above - 1], curve.y[above],
                   (x - curve.x[above - 1]) / (curve.x[above] - curve.x[above - 1]));
}

}  // namespace fluvia::reservoir
