#pragma once

#include "reservoir/input/case.hpp"
#include "reservoir/input/cell_arrays.hpp"

// The readers of PROPS, REGIONS and SOLUTION, in the order in which they run.

namespace fluvia::reservoir {

void read_fluids(const Source& source, Case& model);
void read_saturation_tables(const Source& source, Case& model);
void read_regions(Source& source, CellArrays& arrays, Case& model);
void read_rock(const Source& source, CellArrays& arrays, Case& model);
void read_end_points(Source& source, CellArrays& arrays, Case& model);
void read_initial_state(Source& source, CellArrays& arrays, Case& model);

}  // namespace fluvia::reservoir
