#pragma once

#include <set>

#include "reservoir/deck/items.hpp"
#include "reservoir/deck/read_grid.hpp"

namespace fluvia::reservoir {

/// One record of AQUNUM.
struct AquiferCell {
  const Record* record = nullptr;
  int aquifer = 0;
  int cell = 0;  ///< Cartesian.
  double area = 0;
  double conductance = 0;  ///< From its centre to either end, m³.
  std::optional<double> pressure;
};

/// Reads AQUNUM, and puts each cell's pore volume, depth and rock into the arrays.
std::vector<AquiferCell> read_aquifer_cells(const Source& source, CellArrays& arrays);
std::vector<NumericalAquifer> numerical_aquifers(const std::vector<AquiferCell>& aquifer_cells,
                                                 const GridCells& cells);
/// The chain of each numerical aquifer's cells, and the connections of AQUCON.
std::vector<Link> link_aquifers(const Source& source, const GridCells& cells,
                                const std::vector<AquiferCell>& aquifer_cells);
/// Gives the cells of AQUNUM the tables that it names.
void set_aquifer_regions(const Source& source, CellArrays& arrays);

std::vector<AnalyticAquifer> read_analytic_aquifers(const Source& source, const GridCells& cells,
                                                    const Case& model);

/// The active cells of a record's box whose side is outside the reservoir, or with `inner` all of them.
std::vector<int> touched_cells(const Source& source, const GridCells& cells, const NamedRecord& record,
                               bool inner, const std::set<int>& aquifer_cells);
/// The "area" that such a record gives, or else that of a cell's side.
double contact_area(const GridCells& cells, const NamedRecord& record, int cell);

/// ROCKPROP and ROCKCON.
std::vector<SurroundingRock> read_surrounding_rock(const Source& source, const GridCells& cells);

}  // namespace fluvia::reservoir
