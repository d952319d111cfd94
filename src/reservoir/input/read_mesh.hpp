#pragma once

#include "reservoir/grid/mesh.hpp"
#include "reservoir/input/cell_arrays.hpp"

namespace fluvia::reservoir {

/// From COORD and ZCORN, or from the sizes and tops of blocks, in the unit of GRIDUNIT.
Mesh read_mesh(Source& source, CellArrays& arrays);

}  // namespace fluvia::reservoir
