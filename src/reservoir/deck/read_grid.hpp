#pragma once

#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/discretise/grid/transmissibility.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// What wells and aquifers need to know of the cells, by Cartesian index.
struct GridCells {
  std::shared_ptr<const Mesh> mesh;
  Conductors rock;
  std::vector<int> active_index;       ///< -1 for an inactive cell, and for a host the first of its cells.
  std::vector<Conductors> local_rock;  ///< Over the mesh of each local grid.
  std::vector<bool> refined;           ///< Empty without local grids.

  bool is_refined(int cell) const { return !refined.empty() && refined[cell]; }
};

/// Reads GRID and EDIT into the case's grid and numerical aquifers.
GridCells read_grid(Source& source, std::vector<Source>& local_sections, CellArrays& arrays, Case& model);

}  // namespace fluvia::reservoir
