#include "reservoir/deck/read_fractures.hpp"

#include <cmath>

namespace fluvia::reservoir {
namespace {

/// For each cell of the grid: the array `name` with a V, or else the one number of `name`. NaN if there is
/// neither.
std::vector<double> matrix_property(const Source& source, CellArrays& arrays, const std::string& name) {
  std::vector<double> values = arrays[name + "V"];
  for (const Record* record : source.records(name)) {
    if (record->number(1) < 0) record->fail("item 1 cannot be negative");
    for (double& value : values) value = std::isnan(value) ? record->number(1) : value;
  }
  return values;
}

}  // namespace

void complete_fractures(const Source& source, CellArrays& arrays) {
  if (source.find("DPGRID") == nullptr) return;
  const int half = source.lattice.size() / 2;
  for (const std::string& name : words("PORO PERMX PERMY PERMZ")) {
    if (!arrays.has(name)) continue;
    std::vector<double>& values = arrays[name];
    for (int cell = 0; cell < half; ++cell) {
      if (std::isnan(values[cell + half])) values[cell + half] = values[cell];
    }
  }
}

void read_fractured_rock(const Source& source, CellArrays& arrays, GridCells& cells, Grid& grid) {
  grid.dual_porosity = true;
  const int half = source.lattice.size() / 2;
  const std::vector<double>& porosity = arrays["PORO"];
  for (int cell = half; cell < 2 * half && source.find("NODPPM") == nullptr; ++cell) {
    if (cells.rock.active(cell)) arrays.check("PORO", cell, porosity[cell], 0, 1);
    for (std::vector<double>& permeability : cells.rock.permeability) permeability[cell] *= porosity[cell];
  }
  const std::vector<double> heights = matrix_property(source, arrays, "DZMTRX");
  if (source.find("GRAVDR") == nullptr) return;
  for (const int cell : grid.cartesian_index) {
    if (std::isnan(heights[cell % half])) source.require("DZMTRX", "or DZMTRXV in each cell, for GRAVDR");
    arrays.check("DZMTRXV", cell % half, heights[cell % half], 0, 1e30);
    grid.block_height.push_back(heights[cell % half] * source.units.length);
  }
}

void link_matrix_and_fractures(const Source& source, CellArrays& arrays, const GridCells& cells,
                               std::vector<Link>& links) {
  const std::vector<double> shape_factors = matrix_property(source, arrays, "SIGMA");
  const int half = source.lattice.size() / 2;
  for (int cell = 0; cell < half; ++cell) {
    if (!cells.rock.active(cell) || !cells.rock.active(cell + half)) continue;
    if (std::isnan(shape_factors[cell])) source.require("SIGMA", "or SIGMAV in each cell, for DUALPORO");
    arrays.check("SIGMAV", cell, shape_factors[cell], 0, 1e30);
    const double permeability = cells.rock.permeability[0][cell];
    arrays.check("PERMX", cell, permeability, 0, 1e30);
    links.push_back({.first = cell,
                     .second = cell + half,
                     .transmissibility = permeability * cells.mesh->shape(cell).volume * shape_factors[cell] /
                                         source.units.area()});
  }
}

}  // namespace fluvia::reservoir
