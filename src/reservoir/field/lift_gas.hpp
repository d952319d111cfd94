#pragma once

#include <vector>

#include "reservoir/field/rates.hpp"

namespace fluvia::reservoir {

/// What a producer would yield under its own limits at each of some rates of lift gas, which ascend. A well
/// whose lift is fixed has one, and a well that does not produce has none.
struct LiftCurve {
  std::vector<double> lift_gas;
  std::vector<Rates> rates;
};

/// Shares lift gas among the wells, and returns each one's place on its curve. Gas goes first where it brings
/// the most oil, while that exceeds the least gradient and no group's supply or production target is reached.
std::vector<int> share_lift_gas(const FieldState& field, const std::vector<LiftCurve>& curves);

}  // namespace fluvia::reservoir
