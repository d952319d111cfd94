#pragma once

#include <vector>

#include "run/report/content.hpp"
#include "run/report/mesh_views.hpp"

namespace fluvia::run::report {

/// Those of a reservoir's well_cells.csv, as far as a page has room for them.
std::vector<WellPath> read_well_paths(const Run& run, const formats::VtkMesh& mesh);

/// The numbers of the wells that a view shows: all of them from above, and in a section those that meet it.
std::vector<int> wells_in(const Cut& cut, const std::vector<WellPath>& wells);

}  // namespace fluvia::run::report
