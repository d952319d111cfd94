#pragma once

#include <vector>

#include "reservoir/field/closures.hpp"
#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// Whether any well or group has a limit that closes something.
bool has_economic_limits(const FieldState& field);

/// Holds the wells and groups of one moment to their economic limits.
struct Economics {
  const Case& model;
  const WellLayout& layout;
  const FieldState& field;
  const std::vector<WellResult>& wells;
  Closures& closures;
  double time;

  /// Each returns whether it has closed something for which the deck ends the run.
  bool check_well(int index) const;
  bool check_group(int index, const GroupResult& result) const;

  /// How near each is to a limit that would close something: 1 is on it, and more is beyond.
  double well_strain(int index) const;
  double group_strain(int index, const GroupResult& result) const;
};

}  // namespace fluvia::reservoir
