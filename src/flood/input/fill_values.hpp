#pragma once

#include "flood/input/terrain.hpp"
#include "fluvia/error.hpp"

// Numbers that stand for missing data although no header says so.

namespace fluvia::flood {

/// Refuses a height, in metres, that can only be a mark for missing data. `unit` is that of its file, in
/// metres.
void refuse_fill_values(const std::vector<double>& heights, double unit, const Location& where);

/// Looks for a cliff of hundreds of metres between two cells. It is refused if one holds a mark, and else
/// noted.
void check_cliffs(const formats::Raster& dem, double unit, const Location& where,
                  std::vector<std::string>& notes);

}  // namespace fluvia::flood
