#include "reservoir/deck/read_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/items.hpp"
#include "reservoir/deck/read_aquifers.hpp"
#include "reservoir/deck/read_faces.hpp"
#include "reservoir/deck/read_fractures.hpp"
#include "reservoir/deck/read_local_grids.hpp"
#include "reservoir/deck/read_mesh.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double huge = 1e30;

bool is_transmissibility(const std::string& name) { return name.starts_with("TRAN"); }

void multiply_pore_volumes(const Source& source, CellArrays& arrays, Section section) {
  std::vector<double>& volume = arrays["PORV"];
  const std::vector<double>& active = arrays["ACTNUM"];
  if (arrays.has("MULTPV")) {
    const std::vector<double> factor = arrays.take("MULTPV");
    for (std::size_t cell = 0; cell < volume.size(); ++cell) {
      if (volume[cell] == 0 || active[cell] == 0) continue;
      arrays.check("MULTPV", static_cast<int>(cell), factor[cell], 0, huge);
      volume[cell] *= factor[cell];
    }
  }
  std::map<std::pair<const std::vector<double>*, int>, double> factors;
  for (const Keyword& keyword : source.keywords) {
    if (keyword.name != "MULTREGP" || keyword.section != section) continue;
    for (const Record& each : keyword.records) {
      const NamedRecord record(source, each);
      factors[{&arrays.regions(each, record.position("region_set")), record.integer("region")}] =
          record.number("factor");
    }
  }
  for (const auto& [region, factor] : factors) {
    for (std::size_t cell = 0; cell < volume.size(); ++cell) {
      if ((*region.first)[cell] == region.second) volume[cell] *= factor;
    }
  }
}

/// Fills the arrays PORV and DEPTH, as EDIT finds them.
void measure_cells(const Source& source, CellArrays& arrays, const Mesh& mesh) {
  const std::vector<double>& active = arrays["ACTNUM"];
  const std::vector<double>& porosity = arrays["PORO"];
  const std::vector<double>& net = arrays["NTG"];
  std::vector<double>& volume = arrays["PORV"];
  std::vector<double>& depth = arrays["DEPTH"];
  for (int cell = 0; cell < mesh.size(); ++cell) {
    const CellShape shape = mesh.shape(cell);
    depth[cell] = shape.depth() / source.units.length;
    volume[cell] = 0;
    arrays.check("ACTNUM", cell, active[cell], 0, 1);
    if (active[cell] == 0 || shape.volume == 0) continue;
    // EDIT may yet give the pore volume of a cell without porosity.
    if (!std::isnan(porosity[cell])) arrays.check("PORO", cell, porosity[cell], 0, 1);
    arrays.check("NTG", cell, net[cell], 0, huge);
    volume[cell] = shape.volume * porosity[cell] * net[cell] / source.units.reservoir_volume;
  }
  multiply_pore_volumes(source, arrays, Section::grid);
}

std::vector<CellState> classify_cells(Source& source, CellArrays& arrays, const Mesh& mesh) {
  double threshold = 1e-6;
  for (const char* name : {"MINPORV", "MINPV"}) {
    for (const Record* record : source.records(name)) threshold = record->number(1, 1e-6);
  }
  const std::vector<double> active = arrays.take("ACTNUM");
  const std::vector<double>& volume = arrays["PORV"];
  const std::vector<double>* const thresholds = arrays.has("MINPVV") ? &arrays["MINPVV"] : nullptr;
  std::vector<CellState> state(volume.size(), CellState::inactive);
  int empty = 0;
  int small = 0;
  for (int cell = 0; cell < mesh.size(); ++cell) {
    if (active[cell] == 0) continue;
    if (std::isnan(volume[cell])) arrays.check("PORO", cell, arrays["PORO"][cell], 0, 1);
    arrays.check("PORV", cell, volume[cell], 0, huge);
    const double least =
        thresholds != nullptr && !std::isnan((*thresholds)[cell]) ? (*thresholds)[cell] : threshold;
    if (volume[cell] == 0 || mesh.shape(cell).size[2] == 0) {
      ++empty;
    } else if (volume[cell] < least) {
      state[cell] = CellState::too_small;
      ++small;
    } else {
      state[cell] = CellState::active;
    }
  }
  if (empty > 0) source.note(fmt::format("Removed {} cells with no pore volume", empty));
  if (small > 0) source.note(fmt::format("Removed {} cells with a pore volume below MINPV", small));
  return state;
}

/// A guess from the GRID section alone. Cells that are thin or small may yet go, but hardly two in three.
std::size_t least_active_cells(CellArrays& arrays) {
  if (!arrays.has("PORO")) return 0;
  const std::vector<double>& active = arrays["ACTNUM"];
  const std::vector<double>& porosity = arrays["PORO"];
  std::size_t porous = 0;
  for (std::size_t cell = 0; cell < active.size(); ++cell)
    porous += active[cell] != 0 && porosity[cell] > 0 ? 1 : 0;
  return porous / 3;
}

void complete_permeability(Source& source, CellArrays& arrays) {
  for (const char* name : {"PERMY", "PERMZ"}) {
    if (arrays.has(name) || !arrays.has("PERMX")) continue;
    arrays[name] = arrays["PERMX"];
    source.note(fmt::format("The deck gives no {}, so it equals PERMX", name));
  }
  arrays.keep_arrays();
}

void keep_rock(const Source& source, CellArrays& arrays, Case& model, GridCells& cells) {
  const std::vector<int>& active = model.grid.cartesian_index;
  // Faces and wells ask for the permeabilities that they need. These two may need any.
  const bool needs_all = source.find("AQUCON") != nullptr || source.find("BCCON") != nullptr;
  for (const std::string& name : words("PORO NTG PERMX PERMY PERMZ")) {
    const std::vector<double>& values = arrays[name];
    std::vector<float>& kept = model.reporting.rock[name];
    kept.reserve(active.size());
    for (const int cell : active) {
      const bool is_given = !std::isnan(values[cell]);
      if (is_given || (needs_all && name != "PORO")) arrays.check(name, cell, values[cell], 0, huge);
      kept.push_back(is_given ? static_cast<float>(values[cell]) : 0);
    }
  }
  for (int axis = 0; axis < 3; ++axis) {
    cells.rock.permeability[axis] = arrays[fmt::format("PERM{}", "XYZ"[axis])];
    for (double& value : cells.rock.permeability[axis]) value *= source.units.permeability;
  }
  cells.rock.net_to_gross = arrays["NTG"];
}

void read_map(const Source& source, Reporting& reporting) {
  for (const Record* record : source.records("MAPAXES")) {
    reporting.map_axes.clear();
    for (int item = 1; item <= 6; ++item) reporting.map_axes.push_back(record->number(item));
  }
  for (const Record* record : source.records("MAPUNITS")) reporting.map_units = record->word(1, "METRES");
}

}  // namespace

GridCells read_grid(Source& source, std::vector<Source>& local_sections, CellArrays& arrays, Case& model) {
  arrays.read(Section::grid);
  complete_fractures(source, arrays);
  source.foresee_cells(least_active_cells(arrays));
  complete_permeability(source, arrays);
  read_map(source, model.reporting);
  GridCells cells;
  cells.mesh = model.reporting.mesh = std::make_shared<const Mesh>(read_mesh(source, arrays));
  const Mesh& mesh = *cells.mesh;
  measure_cells(source, arrays, mesh);

  FaceMultipliers multipliers;
  multipliers.take_from(arrays);
  arrays.read(Section::edit, std::not_fn(is_transmissibility));
  multipliers.take_from(arrays);
  multiply_pore_volumes(source, arrays, Section::edit);

  const std::vector<AquiferCell> aquifer_cells = read_aquifer_cells(source, arrays);
  cells.rock.state = classify_cells(source, arrays, mesh);
  for (const AquiferCell& aquifer : aquifer_cells) cells.rock.state[aquifer.cell] = CellState::active;

  multipliers.check(arrays, cells.rock);

  Grid& grid = model.grid;
  grid.dimensions = mesh.dimensions;
  cells.active_index.assign(mesh.size(), -1);
  for (int cell = 0; cell < mesh.size(); ++cell) {
    if (!cells.rock.active(cell)) continue;
    cells.active_index[cell] = static_cast<int>(grid.cartesian_index.size());
    grid.cartesian_index.push_back(cell);
  }
  if (grid.cartesian_index.empty()) source.fail("the grid has no active cell; check ACTNUM, PORO and MINPV");
  source.foresee_cells(grid.cartesian_index.size());
  grid.pore_volume = arrays.gather("PORV", grid.cartesian_index, source.units.reservoir_volume);
  grid.depth = arrays.gather("DEPTH", grid.cartesian_index, source.units.length, -huge);
  for (int cell = 0; cell < grid.cell_count(); ++cell) {
    const double thickness = mesh.shape(grid.cartesian_index[cell]).size[2];
    grid.top.push_back(grid.depth[cell] - thickness / 2);
    grid.bottom.push_back(grid.depth[cell] + thickness / 2);
  }
  keep_rock(source, arrays, model, cells);
  if (mesh.half() != nullptr) read_fractured_rock(source, arrays, cells, grid);
  model.numerical_aquifers = numerical_aquifers(aquifer_cells, cells);
  read_faces(source, arrays, cells, std::move(multipliers), aquifer_cells, grid);
  if (!local_sections.empty()) read_local_grids(source, local_sections, arrays, cells, model);
  return cells;
}

}  // namespace fluvia::reservoir
