#pragma once

#include "reservoir/deck/multipliers.hpp"
#include "reservoir/deck/read_aquifers.hpp"
#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

std::optional<PinchOut> read_pinch(const Source& source);

/// How the deck wants its cells joined sideways.
Joining joining_of(const Source& source, const Mesh& mesh);

/// Gives the grid the faces of the geometry and of the deck, with all multipliers and edits, in ascending
/// order.
void read_faces(Source& source, CellArrays& arrays, const GridCells& cells, FaceMultipliers multipliers,
                const std::vector<AquiferCell>& aquifer_cells, Grid& grid);

}  // namespace fluvia::reservoir
