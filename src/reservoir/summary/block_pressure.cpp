#include "reservoir/summary/block_pressure.hpp"

#include <algorithm>
#include <map>

namespace fluvia::reservoir {
namespace {

struct Mean {
  double sum = 0;
  double weight = 0;

  void add(double value, double its_weight) {
    sum += its_weight * value;
    weight += its_weight;
  }
  double value() const { return weight > 0 ? sum / weight : 0; }
};

/// -1 if there is no such active cell.
int cell_at(const Grid& grid, int local_grid, const std::array<int, 3>& position) {
  const Lattice lattice{local_grid < 0 ? grid.dimensions : grid.local_grids[local_grid].mesh->dimensions};
  for (int axis = 0; axis < 3; ++axis) {
    if (position[axis] < 0 || position[axis] >= lattice.dimensions[axis]) return -1;
  }
  const int index = lattice.index(position[0], position[1], position[2]);
  if (local_grid >= 0) return grid.local_grids[local_grid].cells[index];
  const auto found = std::ranges::lower_bound(grid.cartesian_index, index);
  return found != grid.cartesian_index.end() && *found == index
             ? static_cast<int>(found - grid.cartesian_index.begin())
             : -1;
}

class BlockPressure {
 public:
  /// It takes the cells whose squared distance from a connection, across the well, lies in the range.
  BlockPressure(const Case& model, int index, int nearest, int furthest)
      : well_(index), gravity_(model.gravity) {
    const Well& well = *model.schedule.last_state->wells[index];
    for (const Connection& connection : well.connections) {
      for (int offset = 0; offset < 9; ++offset) {
        const int along_u = offset % 3 - 1;
        const int along_v = offset / 3 - 1;
        const int distance = along_u * along_u + along_v * along_v;
        std::array<int, 3> position = connection.position;
        position[(connection.axis + 1) % 3] += along_u;
        position[(connection.axis + 2) % 3] += along_v;
        const int cell = cell_at(model.grid, well.local_grid, position);
        if (cell < 0 || distance < nearest || distance > furthest) continue;
        blocks_[connection.cell].push_back({.place = cells_.size(),
                                            .is_connected = distance == 0,
                                            .depth = model.grid.depth[cell],
                                            .pore_volume = model.grid.pore_volume[cell]});
        cells_.push_back(cell);
      }
    }
  }

  double operator()(const Readings& now) const {
    const Well* const well = now.in_force->wells[well_].get();
    if (well == nullptr || cells_.empty()) return 0;
    const PressureAveraging& rules = now.in_force->averaging;
    const std::vector<double> pressures = now.cell_values(CellField::pressure, cells_);
    const double gradient = rules.corrects_depth ? gravity_ * now.wells[well_].top_density : 0;
    Mean by_factors;
    Mean by_volumes;
    for (const Connection& connection : well->connections) {
      if ((rules.only_open && !connection.open) || !blocks_.contains(connection.cell)) continue;
      Mean inner;
      Mean outer;
      Mean own_volumes;
      for (const Block& block : blocks_.at(connection.cell)) {
        const double pressure = pressures[block.place] + gradient * (well->reference_depth - block.depth);
        (block.is_connected ? inner : outer).add(pressure, 1);
        own_volumes.add(pressure, block.pore_volume);
        by_volumes.add(pressure, block.pore_volume);
      }
      double inner_share = rules.inner_weight;
      if (inner.weight == 0 || outer.weight == 0) inner_share = inner.weight;
      const double mean = inner_share * inner.value() + (1 - inner_share) * outer.value();
      by_factors.add(rules.inner_weight < 0 ? own_volumes.value() : mean, connection.factor);
    }
    return rules.factor_weight * by_factors.value() + (1 - rules.factor_weight) * by_volumes.value();
  }

 private:
  struct Block {
    std::size_t place;  ///< In `cells_`.
    bool is_connected;
    double depth;
    double pore_volume;
  };

  int well_;
  double gravity_;
  std::vector<int> cells_;
  std::map<int, std::vector<Block>> blocks_;  ///< By the cell of their connection.
};

}  // namespace

std::function<double(const Readings&)> block_pressure(const Case& model, int well,
                                                      const std::string& mnemonic) {
  const std::map<std::string, std::pair<int, int>> reaches{
      {"WBP", {0, 0}}, {"WBP4", {1, 1}}, {"WBP5", {0, 1}}, {"WBP9", {0, 2}}};
  const auto reach = reaches.find(mnemonic);
  if (reach == reaches.end()) return {};
  return BlockPressure(model, well, reach->second.first, reach->second.second);
}

}  // namespace fluvia::reservoir
