#pragma once

#include "reservoir/model/properties.hpp"

// Relative permeabilities from formulas, as the tables that a `SaturationRegion` holds.

namespace fluvia::reservoir {

/// A phase flows between the saturations `critical` and `full`, where it reaches `end_point`.
struct MobileRange {
  double lowest = 0;
  double critical = 0;
  double full = 1;
  double highest = 1;
  double end_point = 1;
};

struct LetShape {
  double l = 1;
  double e = 1;
  double t = 1;
};

/// s^L / (s^L + E (1 - s)^T) of the mobile saturation s (Lomeland, Ebeltoft and Thomas, 2005).
Curve let_curve(const MobileRange& range, const LetShape& shape, int intervals = 200);

}  // namespace fluvia::reservoir
