#include "reservoir/deck/read_aquifers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "reservoir/deck/influence.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {
namespace {

double positive(const Record& record, int item) {
  if (record.number(item) <= 0) record.fail(fmt::format("item {} must be positive", item));
  return record.number(item);
}

std::optional<double> initial_pressure(const Source& source, const Record& record, int item) {
  if (record.number(item, -1) < 0) return std::nullopt;
  return record.number(item) * source.units.pressure;
}

int pvt_region(const Record& record, int item, const Case& model) {
  const int region = record.integer(item, 1);
  if (region < 1 || region > std::ssize(model.properties.pvt))
    record.fail(fmt::format("there is no PVT table {}", region));
  return region - 1;
}

/// The salinity in an item, and the temperature in the next.
void read_water(const Source& source, const Record& record, int item, const Case& model,
                AnalyticAquifer& aquifer) {
  const units::System& unit = source.units;
  if (source.find("BRINE") == nullptr) {
    record.accept(item, 0);
  } else if (record.has(item)) {
    if (record.number(item) < 0) record.fail(fmt::format("item {} cannot be negative", item));
    aquifer.salinity = record.number(item) * unit.mass() / unit.liquid_volume;
  }
  if (!record.has(item + 1) || !model.thermal) return record.ignore({item + 1});
  aquifer.temperature = unit.kelvin(record.number(item + 1));
  if (*aquifer.temperature <= 0) record.fail(fmt::format("item {} lies below absolute zero", item + 1));
}

AnalyticAquifer read_carter_tracy(const Source& source, const Record& record, const Case& model) {
  const units::System& unit = source.units;
  AnalyticAquifer aquifer;
  const double storage = record.number(5, 1) * positive(record, 6) / unit.pressure *
                         std::pow(positive(record, 7) * unit.length, 2);
  aquifer.capacity =
      2 * std::numbers::pi * record.number(9, 360) / 360 * positive(record, 8) * unit.length * storage;
  aquifer.time_constant_per_viscosity = storage / (positive(record, 4) * unit.permeability);
  aquifer.pvt_region = pvt_region(record, 10, model);
  const int table = record.integer(11, 1);
  if (table < 1) record.fail("item 11 counts from 1");
  if (table == 1) {
    aquifer.influence = infinite_aquifer_influence();
  } else {
    const Keyword& tables = source.require("AQUTAB", "for an influence table other than 1");
    aquifer.influence = read_tables(tables, table - 1, {1, 1}).back().curve(1);
    if (aquifer.influence.x.size() < 2) tables.fail("needs at least two rows in each table");
  }
  read_water(source, record, 12, model, aquifer);
  return aquifer;
}

AnalyticAquifer read_fetkovich(const Source& source, const Record& record, const Case& model) {
  const units::System& unit = source.units;
  AnalyticAquifer aquifer;
  aquifer.carter_tracy = false;
  aquifer.capacity = positive(record, 4) * unit.liquid_volume * positive(record, 5) / unit.pressure;
  aquifer.productivity = positive(record, 6) * unit.liquid_rate() / unit.pressure;
  aquifer.pvt_region = pvt_region(record, 7, model);
  read_water(source, record, 8, model, aquifer);
  return aquifer;
}

}  // namespace

std::vector<int> touched_cells(const Source& source, const GridCells& cells, const Record& record,
                               int inner_item, const std::set<int>& aquifer_cells) {
  const Lattice& lattice = source.lattice;
  const Direction side = Direction::read(record, 8);
  const bool inner = record.yes(inner_item, false);
  const auto in_reservoir = [&](int cell) {
    return cells.rock.active(cell) && !aquifer_cells.contains(cell);
  };
  std::vector<int> touched;
  Box::read(source, record, 2, Box::whole(lattice)).for_each(lattice, [&](int cell) {
    const int step = side.forwards ? 1 : -1;
    const int next = lattice.position(cell)[side.axis] + step;
    const bool covered = next >= 0 && next < lattice.dimensions[side.axis] &&
                         in_reservoir(cell + step * lattice.stride(side.axis));
    const bool is_outer = cells.mesh->polyhedra() != nullptr
                              ? cells.mesh->side(cell, side.axis, side.forwards).area > 0
                              : inner || !covered;
    if (in_reservoir(cell) && is_outer) touched.push_back(cell);
  });
  return touched;
}

std::vector<AquiferCell> read_aquifer_cells(const Source& source, CellArrays& arrays) {
  const units::System& unit = source.units;
  std::vector<AquiferCell> all;
  for (const Record* record : source.records("AQUNUM")) {
    const int cell = source.cell(*record, 2);
    const double area = positive(*record, 5) * unit.area();
    const double length = positive(*record, 6) * unit.length;
    const double porosity = record->has(7) ? positive(*record, 7) : arrays["PORO"][cell];
    if (!(porosity > 0)) record->fail("the cell has no porosity; give item 7");
    arrays["PORO"][cell] = porosity;
    arrays["PORV"][cell] = porosity * area * length / unit.reservoir_volume;
    arrays["DEPTH"][cell] = record->number(9, arrays["DEPTH"][cell]);
    arrays["ACTNUM"][cell] = 0;  // Neither MINPV nor its shape can remove it.
    for (const char* name : {"PERMX", "PERMY", "PERMZ"}) arrays[name][cell] = 0;
    std::erase_if(all, [&](const AquiferCell& earlier) { return earlier.cell == cell; });
    all.push_back({record, record->integer(1), cell,
                   2 * positive(*record, 8) * unit.permeability * area / length,
                   initial_pressure(source, *record, 10)});
  }
  return all;
}

std::vector<NumericalAquifer> numerical_aquifers(const std::vector<AquiferCell>& aquifer_cells,
                                                 const GridCells& cells) {
  std::vector<NumericalAquifer> aquifers;
  for (const AquiferCell& cell : aquifer_cells) {
    auto aquifer = std::ranges::find(aquifers, cell.aquifer, &NumericalAquifer::id);
    if (aquifer == aquifers.end()) aquifer = aquifers.insert(aquifer, {cell.aquifer, {}, {}});
    aquifer->cells.push_back(cells.active_index[cell.cell]);
    aquifer->initial_pressure.push_back(cell.pressure);
  }
  return aquifers;
}

std::vector<Link> link_aquifers(const Source& source, const GridCells& cells,
                                const std::vector<AquiferCell>& aquifer_cells) {
  std::vector<Link> links;
  std::map<int, const AquiferCell*> last;
  std::set<int> taken;
  for (const AquiferCell& cell : aquifer_cells) {
    if (const AquiferCell* const before = std::exchange(last[cell.aquifer], &cell)) {
      links.push_back({before->cell, cell.cell, -1, in_series(before->conductance, cell.conductance)});
    }
    taken.insert(cell.cell);
  }
  for (const Record* record : source.records("AQUCON")) {
    const auto head = std::ranges::find(aquifer_cells, record->integer(1), &AquiferCell::aquifer);
    if (head == aquifer_cells.end())
      record->fail(fmt::format("AQUNUM defines no aquifer {}", record->integer(1)));
    const auto [axis, forwards] = Direction::read(*record, 8);
    const double factor = record->number(9, 1);
    const bool by_face_area = record->integer(10, 0) == 1;
    record->ignore({12, 13});  // They belong to vertical equilibrium.
    for (const int cell : touched_cells(source, cells, *record, 11, taken)) {
      const CellShape shape = cells.mesh->shape(cell);
      const double area = cells.mesh->side(cell, axis, forwards).area;
      const double net = axis == 2 ? 1 : cells.rock.net_to_gross[cell];
      const double own = 2 * cells.rock.permeability[axis][cell] * area * net / shape.size[axis];
      const double share = by_face_area ? area / (head->record->number(5) * source.units.area()) : 1;
      links.push_back({head->cell, cell, -1, factor * in_series(own, share * head->conductance)});
    }
  }
  return links;
}

void set_aquifer_regions(const Source& source, CellArrays& arrays) {
  for (const Record* record : source.records("AQUNUM")) {
    const int cell = source.cell(*record, 2);
    if (record->has(11)) arrays["PVTNUM"][cell] = record->integer(11);
    if (record->has(12)) arrays["SATNUM"][cell] = record->integer(12);
  }
}

std::vector<AnalyticAquifer> read_analytic_aquifers(const Source& source, const GridCells& cells,
                                                    const Case& model) {
  std::map<int, AnalyticAquifer> by_id;
  std::map<int, const Record*> definitions;
  for (const std::string& name : words("AQUCT AQUFETP")) {
    for (const Record* record : source.records(name)) {
      if (record->empty()) continue;
      if (!model.phases[water] && !model.storage) record->fail("an aquifer needs WATER in RUNSPEC");
      AnalyticAquifer aquifer =
          (name == "AQUCT" ? read_carter_tracy : read_fetkovich)(source, *record, model);
      aquifer.id = record->integer(1);
      aquifer.datum_depth = record->number(2) * source.units.length;
      aquifer.initial_pressure = initial_pressure(source, *record, 3);
      definitions[aquifer.id] = record;
      by_id[aquifer.id] = aquifer;
    }
  }
  std::map<int, std::map<int, double>> areas;
  for (const Record* record : source.records("AQUANCON")) {
    const int id = record->integer(1);
    if (!by_id.contains(id)) record->fail(fmt::format("neither AQUCT nor AQUFETP defines aquifer {}", id));
    const auto [axis, forwards] = Direction::read(*record, 8);
    const double given = record->number(9, -1) * source.units.area();
    const double factor = record->number(10, 1);
    for (const int cell : touched_cells(source, cells, *record, 11, {})) {
      if (cells.is_refined(cell)) record->fail("an aquifer cannot touch the cells of a local grid");
      areas[id][cell] += factor * (given >= 0 ? given : cells.mesh->side(cell, axis, forwards).area);
    }
  }
  std::vector<AnalyticAquifer> aquifers;
  for (auto& [id, aquifer] : by_id) {
    double total = 0;
    for (const auto& [cell, area] : areas[id]) total += area;
    if (total <= 0)
      definitions[id]->fail(
          fmt::format("AQUANCON connects aquifer {} to no outer face of an active cell", id));
    for (const auto& [cell, area] : areas[id])
      aquifer.contacts.push_back({cells.active_index[cell], area / total});
    aquifers.push_back(std::move(aquifer));
  }
  return aquifers;
}

}  // namespace fluvia::reservoir
