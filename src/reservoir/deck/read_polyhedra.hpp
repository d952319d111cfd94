#pragma once

#include <vector>

#include "reservoir/deck/cell_arrays.hpp"

namespace fluvia::reservoir {

/// The grid of MESHPTS, MESHCELL, MESHFRAC and APERTURE. `unit` is that of its lengths.
Mesh read_polyhedra(const Source& source, CellArrays& arrays, double unit);

/// Appends those keywords for the Gmsh file of MESHFILE, with its physical groups as FLUXNUM and MULTNUM. It
/// adds DIMENS to a deck that has none.
void import_gmsh(const Keyword& importer, std::vector<Keyword>& keywords);

}  // namespace fluvia::reservoir
