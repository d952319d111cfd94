#pragma once

#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

/// From COORD and ZCORN, or from the sizes and tops of blocks, in the unit of GRIDUNIT.
Mesh read_mesh(Source& source, CellArrays& arrays);

}  // namespace fluvia::reservoir
