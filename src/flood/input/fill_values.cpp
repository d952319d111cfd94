#include "flood/input/fill_values.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/fill_marks.hpp"

namespace fluvia::flood {
namespace {

[[noreturn]] void refuse_mark(double written, const Location& where) {
  throw InputError(where, fmt::format("the elevation {0:.9g} seems to mean no data; declare it so, as with "
                                      "gdal_translate -a_nodata {0:.9g}",
                                      written));
}

}  // namespace

void refuse_fill_values(const std::vector<double>& heights, double unit, const Location& where) {
  constexpr double deepest = -12000;
  constexpr double highest = 9000;
  for (const double height : heights) {
    // In a small unit, the marks are ordinary heights too.
    const bool marked = unit > 0.2 && height / unit < -9000 && formats::is_fill_mark(height / unit);
    if (marked || height < deepest || height > highest) refuse_mark(height / unit, where);
  }
}

void check_cliffs(const formats::Raster& dem, double unit, const Location& where,
                  std::vector<std::string>& notes) {
  constexpr double metres_in_a_degree = 111e3;
  const formats::RasterGrid& grid = dem.grid;
  const double cell_size =
      grid.dy * (dem.coordinates.in_degrees ? metres_in_a_degree : dem.coordinates.metres_per_unit);
  const double steepest = std::max(200.0, 5 * cell_size);
  std::optional<std::pair<int, int>> cliff;
  const auto compare = [&](int cell, int other) {
    if (!(std::abs(dem.values[cell] - dem.values[other]) > steepest)) return;
    for (const int end : {cell, other}) {
      if (formats::is_fill_mark(dem.values[end] / unit)) refuse_mark(dem.values[end] / unit, where);
    }
    if (!cliff) cliff = {cell, other};
  };
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column) {
      const int cell = row * grid.columns + column;
      if (column > 0) compare(cell, cell - 1);
      if (row > 0) compare(cell, cell - grid.columns);
    }
  }
  if (!cliff) return;
  notes.push_back(fmt::format(
      "{}: the elevation {:.7g} in column {}, row {} lies beside {:.7g}; if one means no data, declare it so",
      where.text(), dem.values[cliff->first] / unit, cliff->first % grid.columns + 1,
      grid.rows - cliff->first / grid.columns, dem.values[cliff->second] / unit));
}

}  // namespace fluvia::flood
