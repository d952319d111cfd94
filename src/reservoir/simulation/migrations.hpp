#pragma once

#include "reservoir/field/well_layout.hpp"
#include "reservoir/model/case.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// Release 0.1 solved brine that stores gas as oil, and its checkpoints have the wells' water under that
/// name. This puts it right in a state that has just been read from one.
void rename_stored_brine(const Case& model, const WellLayout& layout, const run::StateSet& state);

}  // namespace fluvia::reservoir
