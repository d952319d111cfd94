#pragma once

#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

/// Adds what heat, diffusion, shear and BCCON need of the grid. Faces that pass no fluid then count too.
void read_face_geometry(const Source& source, CellArrays& arrays, const GridCells& cells, Case& model);

}  // namespace fluvia::reservoir
