#include "reservoir/deck/analytic_curves.hpp"

#include <cmath>

#include "reservoir/physics/analytic_curves.hpp"

namespace fluvia::reservoir {

Curve let_curve(const MobileRange& range, const LetShape& shape, int intervals) {
  const LetCurve formula{0, 1, range.end_point, shape.l, shape.e, shape.t};
  Curve curve;
  const auto add = [&](double x, double y) {
    curve.x.push_back(x);
    curve.y.push_back(y);
  };
  if (range.lowest < range.critical) add(range.lowest, 0);
  add(range.critical, 0);
  for (int point = 1; point < intervals; ++point) {
    const double mobile = static_cast<double>(point) / intervals;
    add(std::lerp(range.critical, range.full, mobile), formula(mobile));
  }
  add(range.full, range.end_point);
  if (range.highest > range.full) add(range.highest, range.end_point);
  return curve;
}

}  // namespace fluvia::reservoir
