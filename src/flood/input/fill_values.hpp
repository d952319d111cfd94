#pragma once

#include "flood/input/terrain.hpp"
#include "fluvia/error.hpp"

// Numbers that stand for missing data although no header says so.

namespace fluvia::flood {

/// Whether a number is one of the usual marks, such as -9999 or netCDF's 9.97e36.
bool is_fill_mark(double value);

/// Refuses a height, in metres, that can only be such a mark. `unit` is that of its file, in metres.
void refuse_fill_values(const std::vector<double>& heights, double unit, const Location& where);

/// Looks for a cliff of hundreds of metres between two cells. It is refused if one holds a mark, and else
/// noted.
void check_cliffs(const formats::Raster& dem, double unit, const Location& where,
                  std::vector<std::string>& notes);

}  // namespace fluvia::flood
