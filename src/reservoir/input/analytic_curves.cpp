#include "reservoir/input/analytic_curves.hpp"

#include <cmath>

namespace fluvia::reservoir {
namespace {

template <class Formula>
Curve tabulate(const MobileRange& range, int intervals, Formula formula) {
  Curve curve;
  const auto add = [&](double x, double y) {
    curve.x.push_back(x);
    curve.y.push_back(range.end_point * y);
  };
  if (range.lowest < range.critical) add(range.lowest, 0);
  for (int point = 0; point <= intervals; ++point) {
    const double mobile = static_cast<double>(point) / intervals;
    add(std::lerp(range.critical, range.full, mobile), formula(mobile));
  }
  if (range.highest > range.full) add(range.highest, 1);
  return curve;
}

}  // namespace

Curve corey_curve(const MobileRange& range, double exponent, int intervals) {
  return tabulate(range, intervals, [&](double s) { return std::pow(s, exponent); });
}

Curve let_curve(const MobileRange& range, const LetShape& shape, int intervals) {
  return tabulate(range, intervals, [&](double s) {
    return std::pow(s, shape.l) / (std::pow(s, shape.l) + shape.e * std::pow(1 - s, shape.t));
  });
}

}  // namespace fluvia::reservoir
