#pragma once

#include "reservoir/deck/read_grid.hpp"

// Dual porosity (Warren and Root 1963): the upper half of the layers is the matrix, and the lower half its
// fractures.

namespace fluvia::reservoir {

inline bool has_dual_porosity(const Source& source) {
  return source.find("DUALPORO") != nullptr || source.find("DUALPERM") != nullptr;
}

/// DPGRID: a fracture takes from its matrix what the deck has not given it.
void complete_fractures(const Source& source, CellArrays& arrays);
/// Makes the fractures' permeabilities those of the bulk rock, and reads the height of the matrix blocks.
void read_fractured_rock(const Source& source, CellArrays& arrays, GridCells& cells, Grid& grid);
void link_matrix_and_fractures(const Source& source, CellArrays& arrays, const GridCells& cells,
                               std::vector<Link>& links);

}  // namespace fluvia::reservoir
