#pragma once

#include <vector>

#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

/// Takes the keywords from each CARFIN to its ENDFIN out of the deck.
std::vector<Source> take_local_sections(Source& source);

/// Refines a grid that has been read whole.
void read_local_grids(Source& source, std::vector<Source>& sections, CellArrays& arrays, GridCells& cells,
                      Case& model);

}  // namespace fluvia::reservoir
