#include "reservoir/model/case.hpp"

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

}  // namespace fluvia::reservoir
