#pragma once

#include "flood/input/sections.hpp"

namespace fluvia::flood {

/// A level that was measured at a gauge, or the highest one at a flood mark.
struct Observation {
  Gauge gauge;
  double time;  ///< Infinite for a mark.
  double level;
  double weight = 1;
};

/// Those of a `[calibrate]` section, by rising time. A gauge's record as a whole weighs as much as one mark.
std::vector<Observation> read_observations(const TomlValue& section, Case& model);

}  // namespace fluvia::flood
