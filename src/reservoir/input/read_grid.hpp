#pragma once

#include "reservoir/grid/transmissibility.hpp"
#include "reservoir/input/case.hpp"
#include "reservoir/input/cell_arrays.hpp"

namespace fluvia::reservoir {

/// What wells and aquifers need to know of the cells, by Cartesian index.
struct GridCells {
  std::shared_ptr<const Mesh> mesh;
  Conductors rock;
  std::vector<int> active_index;  ///< -1 for an inactive cell.
};

/// Reads GRID and EDIT into the case's grid and numerical aquifers.
GridCells read_grid(Source& source, CellArrays& arrays, Case& model);

}  // namespace fluvia::reservoir
