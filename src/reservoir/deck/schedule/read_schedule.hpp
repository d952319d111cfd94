#pragma once

#include "base/calendar.hpp"
#include "reservoir/deck/read_grid.hpp"
#include "reservoir/deck/restart/restart.hpp"

namespace fluvia::reservoir {

/// A record of START or DATES.
Date read_date(const Record& record);

/// Gives the case its report times and commands, and rehearses them. Without `tuning`, those on time steps
/// are left out.
void read_schedule(Source& source, const GridCells& cells, bool tuning, const Restart* restart, Case& model);

}  // namespace fluvia::reservoir
