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

/// A negative pressure stands for the default too.
std::optional<double> initial_pressure(const NamedRecord& record) {
  const std::optional<double> pressure = record.given("pressure");
  return pressure >= 0 ? pressure : std::nullopt;
}

/// What both kinds of analytic aquifer have.
AnalyticAquifer read_aquifer_water(const Source& source, const NamedRecord& record, const Case& model) {
  AnalyticAquifer aquifer;
  aquifer.id = record.integer("aquifer");
  aquifer.datum_depth = record.number("depth");
  aquifer.initial_pressure = initial_pressure(record);
  aquifer.pvt_region = record.integer("pvt_table") - 1;
  if (aquifer.pvt_region < 0 || aquifer.pvt_region >= std::ssize(model.properties.pvt))
    record.record().fail(fmt::format("there is no PVT table {}", aquifer.pvt_region + 1));
  if (source.find("BRINE") != nullptr) {
    aquifer.salinity = record.limit("salinity");
  } else {
    record.accept("salinity", 0);
  }
  record.ignore("temperature");
  if (model.thermal) aquifer.temperature = record.given("temperature");
  if (aquifer.temperature.value_or(1) <= 0) record.fail("temperature", "lies below absolute zero");
  return aquifer;
}

AnalyticAquifer read_carter_tracy(const Source& source, const NamedRecord& record, const Case& model) {
  AnalyticAquifer aquifer = read_aquifer_water(source, record, model);
  const double storage =
      record.number("porosity") * record.positive("compressibility") * std::pow(record.positive("radius"), 2);
  const double angle = 2 * std::numbers::pi * record.number("angle_in_degrees") / 360;
  aquifer.capacity = angle * record.positive("thickness") * storage;
  aquifer.time_constant_per_viscosity = storage / record.positive("permeability");
  const int table = record.integer("influence_table");
  if (table < 1) record.fail("influence_table", "counts from 1");
  if (table == 1) {
    aquifer.influence = infinite_aquifer_influence();
  } else {
    const Keyword& tables = source.require("AQUTAB", "for an influence table other than 1");
    aquifer.influence = read_tables(source, tables, table - 1).back().curve(1);
    if (aquifer.influence.x.size() < 2) tables.fail("needs at least two rows in each table");
  }
  return aquifer;
}

AnalyticAquifer read_fetkovich(const Source& source, const NamedRecord& record, const Case& model) {
  AnalyticAquifer aquifer = read_aquifer_water(source, record, model);
  aquifer.carter_tracy = false;
  aquifer.capacity = record.positive("volume") * record.positive("compressibility");
  aquifer.productivity = record.positive("productivity");
  return aquifer;
}

}  // namespace

double contact_area(const GridCells& cells, const NamedRecord& record, int cell) {
  const double given = record.given("area").value_or(-1);
  const Direction side = record.side();
  return given >= 0 ? given : cells.mesh->side(cell, side.axis, side.forwards).area;
}

std::vector<int> touched_cells(const Source& source, const GridCells& cells, const NamedRecord& record,
                               bool inner, const std::set<int>& aquifer_cells) {
  const Lattice& lattice = source.lattice;
  const Direction side = record.side();
  const auto in_reservoir = [&](int cell) {
    return cells.rock.active(cell) && !aquifer_cells.contains(cell);
  };
  std::vector<int> touched;
  record.box("i1").for_each(lattice, [&](int cell) {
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
  for (const NamedRecord& record : records_of(source, "AQUNUM")) {
    const int cell = record.cell("i");
    const double area = record.positive("area");
    const double length = record.positive("length");
    const double porosity = record.has("porosity") ? record.positive("porosity") : arrays["PORO"][cell];
    if (!(porosity > 0)) record.record().fail("the cell has no porosity; give item 7");
    arrays["PORO"][cell] = porosity;
    arrays["PORV"][cell] = porosity * area * length / unit.reservoir_volume;
    if (record.has("depth")) arrays["DEPTH"][cell] = record.number("depth") / unit.length;
    arrays["ACTNUM"][cell] = 0;  // Neither MINPV nor its shape can remove it.
    for (const char* name : {"PERMX", "PERMY", "PERMZ"}) arrays[name][cell] = 0;
    std::erase_if(all, [&](const AquiferCell& earlier) { return earlier.cell == cell; });
    all.push_back({.record = &record.record(),
                   .aquifer = record.integer("aquifer"),
                   .cell = cell,
                   .area = area,
                   .conductance = 2 * record.positive("permeability") * area / length,
                   .pressure = initial_pressure(record)});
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
  for (const NamedRecord& record : records_of(source, "AQUCON")) {
    const int id = record.integer("aquifer");
    const auto head = std::ranges::find(aquifer_cells, id, &AquiferCell::aquifer);
    if (head == aquifer_cells.end()) record.record().fail(fmt::format("AQUNUM defines no aquifer {}", id));
    const auto [axis, forwards] = record.side();
    const double factor = record.number("factor");
    const bool by_face_area = record.integer("by_face_area") == 1;
    for (const int cell : touched_cells(source, cells, record, record.is_yes("inner_faces"), taken)) {
      const CellShape shape = cells.mesh->shape(cell);
      const double area = cells.mesh->side(cell, axis, forwards).area;
      const double net = axis == 2 ? 1 : cells.rock.net_to_gross[cell];
      const double own = 2 * cells.rock.permeability[axis][cell] * area * net / shape.size[axis];
      const double share = by_face_area ? area / head->area : 1;
      links.push_back({head->cell, cell, -1, factor * in_series(own, share * head->conductance)});
    }
  }
  return links;
}

void set_aquifer_regions(const Source& source, CellArrays& arrays) {
  for (const NamedRecord& record : records_of(source, "AQUNUM")) {
    const int cell = record.cell("i");
    if (record.has("pvt_table")) arrays["PVTNUM"][cell] = record.integer("pvt_table");
    if (record.has("saturation_table")) arrays["SATNUM"][cell] = record.integer("saturation_table");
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
      const AnalyticAquifer aquifer =
          (name == "AQUCT" ? read_carter_tracy : read_fetkovich)(source, NamedRecord(source, *record), model);
      definitions[aquifer.id] = record;
      by_id[aquifer.id] = aquifer;
    }
  }
  std::map<int, std::map<int, double>> areas;
  for (const NamedRecord& record : records_of(source, "AQUANCON")) {
    const int id = record.integer("aquifer");
    if (!by_id.contains(id))
      record.record().fail(fmt::format("neither AQUCT nor AQUFETP defines aquifer {}", id));
    const double factor = record.number("factor");
    record.ignore("area");  // Even if the box touches no cell.
    for (const int cell : touched_cells(source, cells, record, record.is_yes("inner_faces"), {})) {
      if (cells.is_refined(cell)) record.record().fail("an aquifer cannot touch the cells of a local grid");
      areas[id][cell] += factor * contact_area(cells, record, cell);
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
