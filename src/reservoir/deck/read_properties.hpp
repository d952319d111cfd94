#pragma once

#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/model/case.hpp"

// The readers of PROPS, REGIONS and SOLUTION, in the order in which they run.

namespace fluvia::reservoir {

/// Which of the models beyond black oil RUNSPEC asks for.
void choose_model(const Source& source, Case& model);
void read_fluids(Source& source, Case& model);
void read_saturation_tables(const Source& source, Case& model);
/// From 0, for an array that counts from 1 to `count`. Its cells lie in the first region if the deck lacks
/// it.
std::vector<int> region_of_cells(CellArrays& arrays, const std::string& name, const Case& model, int count,
                                 int least = 1);
void read_regions(Source& source, CellArrays& arrays, Case& model);
void read_rock(const Source& source, CellArrays& arrays, Case& model);
void read_end_points(Source& source, CellArrays& arrays, Case& model);
void read_initial_state(Source& source, CellArrays& arrays, Case& model);
void read_temperatures(Source& source, CellArrays& arrays, Case& model);
void read_thermal(const Source& source, CellArrays& arrays, Case& model);
void read_storage(Source& source, CellArrays& arrays, Case& model);
void read_tracers(const Source& source, Case& model);
void read_composition(const Source& source, Case& model);
/// Gives the other side of each gas-oil contact the composition that is in equilibrium with the given one.
void place_gas_contacts(Source& source, Case& model);
void read_summary_requests(const Source& source, CellArrays& arrays, Case& model);
/// After the grid: refuses the features that no model combines.
void check_combinations(const Source& source, const Case& model);

}  // namespace fluvia::reservoir
