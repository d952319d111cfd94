#pragma once

#include "base/calendar.hpp"
#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

/// A record of START or DATES.
Date read_date(const Record& record);

void read_schedule(Source& source, const GridCells& cells, bool tuning, Case& model);

}  // namespace fluvia::reservoir
