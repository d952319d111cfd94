#include "reservoir/model/case.hpp"
#include <algorithm>
#include <numeric>

namespace fluvia::reservoir {

int Grid::address(int local_grid, const std::array<int, 3>& position) const {
  const auto [i, j, k] = position;
  const Lattice main{dimensions};
  if (local_grid < 0) return main.index(i, j, k);
  int first = main.size();
  for (int earlier = 0; earlier < local_grid; ++earlier) first += local_grids[earlier].mesh->size();
  return first + local_grids[local_grid].mesh->index(i, j, k);
}

std::pair<int, int> Grid::locate(int address) const {
  int local_grid = -1;
  for (int size = Lattice{dimensions}.size(); address >= size; size = local_grids[++local_grid].mesh->size())
    address -= size;
  return {local_grid, address};
}

std::string Grid::name_of(int address) const {
  const auto [local_grid, index] = locate(address);
  if (local_grid < 0) return Lattice{dimensions}.name(index);
  return local_grids[local_grid].mesh->name(index) + " of " + local_grids[local_grid].name;
}

std::vector<int> Grid::cells_at(int index) const {
  const auto [first, end] = std::equal_range(cartesian_index.begin(), cartesian_index.end(), index);
  std::vector<int> cells(end - first);
  std::iota(cells.begin(), cells.end(), static_cast<int>(first - cartesian_index.begin()));
  return cells;
}

std::vector<int> Grid::addresses() const {
  std::vector<int> all = cartesian_index;
  int next = Lattice{dimensions}.size();
  for (const LocalGrid& local : local_grids) {
    for (const int cell : local.cells) {
      if (cell >= 0) all[cell] = next;
      ++next;
    }
  }
  return all;
}

std::optional<double> Case::surface_density(Phase phase) const {
  const double first = properties.pvt.front().surface_density[phase];
  const auto differs = [&](const PvtRegion& region) { return region.surface_density[phase] != first; };
  if ((composition && phase != water) || std::ranges::any_of(properties.pvt, differs)) return std::nullopt;
  return first;
}

}  // namespace fluvia::reservoir
