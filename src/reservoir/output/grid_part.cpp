#include "reservoir/output/grid_part.hpp"

#include <algorithm>

namespace fluvia::reservoir {

GridPart::GridPart(const Case& model, int local_grid)
    : model_(&model), number_(local_grid), has_own_list_(!model.grid.local_grids.empty()) {
  if (!has_own_list_) return;
  if (number_ < 0) std::ranges::unique_copy(model.grid.cartesian_index, std::back_inserter(active_));
  for (int cell = 0; number_ >= 0 && cell < mesh().size(); ++cell) {
    if (local().cells[cell] >= 0) active_.push_back(cell);
  }
}

std::vector<GridPart> GridPart::all_of(const Case& model) {
  std::vector<GridPart> parts;
  for (int number = -1; number < std::ssize(model.grid.local_grids); ++number)
    parts.emplace_back(model, number);
  return parts;
}

std::vector<double> GridPart::values(const std::string& field, const std::vector<double>& of_cells) const {
  if (!has_own_list_) return of_cells;
  std::vector<double> result;
  if (number_ >= 0) {
    for (const int cell : active_) result.push_back(of_cells[local().cells[cell]]);
    return result;
  }
  const Grid& grid = model_->grid;
  const bool adds_up = field.ends_with("PORV") || (field.starts_with("FIP") && field != "FIPNUM");
  for (int first = 0, end = 0; first < grid.cell_count(); first = end) {
    double sum = 0;
    double excess = 0;  // Over the first cell, so that equal values stay exact.
    double volume = 0;
    for (; end < grid.cell_count() && grid.cartesian_index[end] == grid.cartesian_index[first]; ++end) {
      sum += of_cells[end];
      excess += grid.pore_volume[end] * (of_cells[end] - of_cells[first]);
      volume += grid.pore_volume[end];
    }
    result.push_back(adds_up ? sum : of_cells[first] + excess / volume);
  }
  return result;
}

}  // namespace fluvia::reservoir
