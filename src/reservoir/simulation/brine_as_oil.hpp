#pragma once

#include <optional>

#include "reservoir/summary/readings.hpp"

// Brine that dissolves gas and evaporates into it is live oil to the solver. Decks and results call it water.

namespace fluvia::reservoir {

/// Empty unless the case stores gas in water.
std::optional<Case> with_brine_as_oil(const Case& model);
std::vector<DatedCommand> with_brine_as_oil(std::vector<DatedCommand> commands);

FieldState with_water_restored(const FieldState& field);
void restore_water(Readings& results);
void restore_water(RegionResult& region);

}  // namespace fluvia::reservoir
