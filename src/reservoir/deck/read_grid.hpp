#pragma once

#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/discretise/grid/transmissibility.hpp"
#include "reservoir/model/case.hpp"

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
