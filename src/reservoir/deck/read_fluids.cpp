#include <fmt/core.h>

#include <cmath>

#include "reservoir/deck/module_reader.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/fluids/brine_and_gas.hpp"

namespace fluvia::reservoir {
namespace {

constexpr double water_density = 999.014;

PvtRows pvt_rows(const Table& table) {
  for (const int column : {1, 2}) table.require_range(column, 1e-30, 1e30);
  return {table.columns[0], table.columns[1], table.columns[2]};
}

/// PVTO and PVTG: each region's records end with an empty one.
std::vector<std::vector<PvtBranch>> read_branches(const Keyword& keyword, int count, double key_unit,
                                                  const std::vector<double>& units, int order) {
  std::vector<std::vector<PvtBranch>> regions;
  std::vector<PvtBranch> branches;
  for (const deck::Numbers& record : keyword.tables) {
    if (std::ssize(regions) == count) break;
    if (record.empty()) {
      if (branches.empty() && !regions.empty()) branches = regions.back();
      if (branches.size() < 2) keyword.fail("needs at least two records for each region");
      regions.push_back(std::move(branches));
      branches.clear();
      continue;
    }
    const std::vector<double> numbers = table_numbers(keyword, record);
    const Table table = make_table(keyword.name, record.where(), std::span(numbers).subspan(1), units);
    table.require_monotone(0, order, true);
    const double key = numbers[0] * key_unit;
    if (!(key >= 0) || (!branches.empty() && key <= branches.back().key)) {
      table.fail("the first number must rise from each record to the next; a region ends with a lone slash");
    }
    if (order > 0 && !branches.empty() && table.columns[0][0] <= branches.back().rows.x[0]) {
      table.fail("the bubble point must rise from each record to the next");
    }
    branches.push_back({key, pvt_rows(table)});
  }
  if (std::ssize(regions) < count) {
    keyword.fail(
        fmt::format("has data for {} of {} regions; a region ends with a lone slash", regions.size(), count));
  }
  for (const std::vector<PvtBranch>& region : regions) {
    if (order > 0 && region.back().rows.x.size() < 2)
      keyword.fail("needs undersaturated rows for its highest Rs");
  }
  return regions;
}

SlightlyCompressibleFluid slightly_compressible(const Record& record, const units::System& unit,
                                                bool is_water) {
  const double compressibility =
      is_water ? record.number(3, 4e-5 * unit.pressure / units::bar) : record.number(3);
  const SlightlyCompressibleFluid fluid{
      record.number(1) * unit.pressure, record.number(2, 1), compressibility / unit.pressure,
      (is_water ? record.number(4, 0.5) : record.number(4)) * unit.viscosity,
      record.number(5, 0) / unit.pressure};
  if (fluid.volume_factor <= 0 || fluid.viscosity <= 0) record.fail("items 2 and 4 must be positive");
  return fluid;
}

void read_densities(const Source& source, std::vector<PvtRegion>& regions) {
  constexpr double air_density = 1.22;
  const Keyword* const gravity = source.find("DENSITY") == nullptr ? source.find("GRAVITY") : nullptr;
  const Keyword& keyword = gravity != nullptr ? *gravity : source.require("DENSITY", "or GRAVITY");
  const auto records = region_records(keyword, static_cast<int>(regions.size()));
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const Record& record = *records[region];
    const auto given = [&](int item, double fallback) {
      return record.has(item) ? record.number(item) * source.units.density : fallback;
    };
    PerPhase<double>& density = regions[region].surface_density;
    density = gravity == nullptr ? PerPhase<double>{given(2, water_density), given(1, 600), given(3, 1)}
                                 : PerPhase<double>{record.number(2, 1) * water_density,
                                                    141.5 / (record.number(1, 45.5) + 131.5) * water_density,
                                                    record.number(3, 0.7773) * air_density};
    if (density[water] < 0 || density[oil] < 0 || density[gas] < 0)
      record.fail("a density cannot be negative");
  }
}

void read_built_in_brine(const Source& source, Case& model) {
  for (const Record* record : source.records("SALINITY")) {
    model.molality = record->number(1, 0);
    if (model.molality < 0 || model.molality > 6) record->fail("the molality must lie between 0 and 6");
  }
  take_built_in_densities(model);
}

void read_oil(const Source& source, Case& model, int count) {
  const units::System& unit = source.units;
  std::vector<PvtRegion>& regions = model.properties.pvt;
  if (model.dissolved_gas) {
    auto tables = read_branches(source.require("PVTO", "for DISGAS"), count, unit.gas_oil_ratio(),
                                {unit.pressure, 1, unit.viscosity}, 1);
    for (int region = 0; region < count; ++region) regions[region].live_oil = std::move(tables[region]);
  } else if (const Keyword* const constant = source.find("PVCDO")) {
    const auto records = region_records(*constant, count);
    for (int region = 0; region < count; ++region) {
      regions[region].slightly_compressible_oil = slightly_compressible(*records[region], unit, false);
    }
  } else {
    const auto tables = read_tables(source.require("PVDO", "or PVCDO for oil without DISGAS"), count,
                                    {unit.pressure, 1, unit.viscosity});
    for (int region = 0; region < count; ++region) regions[region].dead_oil = pvt_rows(tables[region]);
  }
}

void read_gas(const Source& source, Case& model, int count) {
  const units::System& unit = source.units;
  std::vector<PvtRegion>& regions = model.properties.pvt;
  if (model.vaporised_oil) {
    auto tables = read_branches(source.require("PVTG", "for VAPOIL"), count, unit.pressure,
                                {unit.oil_gas_ratio(), unit.gas_volume_factor(), unit.viscosity}, -1);
    for (int region = 0; region < count; ++region) regions[region].wet_gas = std::move(tables[region]);
  } else {
    const auto tables = read_tables(source.require("PVDG", "for gas without VAPOIL"), count,
                                    {unit.pressure, unit.gas_volume_factor(), unit.viscosity});
    for (int region = 0; region < count; ++region) regions[region].dry_gas = pvt_rows(tables[region]);
  }
}

}  // namespace

void read_fluids(Source& source, Case& model) {
  const int count = source.count("TABDIMS", 2);
  model.properties.pvt.resize(count);
  if (model.storage) {
    for (const std::string& name : words("PVTW PVCDO PVDO PVDG PVTO PVTG DENSITY SPECHEAT")) {
      if (const Keyword* const keyword = source.find(name))
        keyword->fail("is not used: the fluids of CO2STORE and H2STORE are built in");
    }
    return read_built_in_brine(source, model);
  }
  const bool needs_densities =
      !model.composition && (model.phases[oil] || model.phases[gas] || !model.has_built_in_brine());
  if (!needs_densities && source.find("DENSITY") == nullptr && source.find("GRAVITY") == nullptr) {
    for (PvtRegion& region : model.properties.pvt) region.surface_density[water] = water_density;
  } else {
    read_densities(source, model.properties.pvt);
  }
  const bool module_gives_water = std::ranges::any_of(modules_of(source), [&](const ModuleReader* module) {
    return source.find(module->water_table) != nullptr;
  });
  if (model.has_built_in_brine()) {
    source.note("The deck gives no PVTW, so the water's density, viscosity and heat are those of IAPWS");
    read_built_in_brine(source, model);
  } else if (model.phases[water] && !module_gives_water) {
    const auto records = region_records(source.require("PVTW", "for WATER"), count);
    for (int region = 0; region < count; ++region) {
      model.properties.pvt[region].water = slightly_compressible(*records[region], source.units, true);
    }
  }
  if (model.phases[oil] && !model.composition) read_oil(source, model, count);
  if (model.phases[gas] && !model.composition) read_gas(source, model, count);
  // Records beyond the count of TABDIMS, and those of absent phases, belong to no cell.
  for (const std::string& name : words("PVTW PVCDO DENSITY GRAVITY ROCK")) {
    for (const Record* record : source.records(name)) {
      record->ignore({1, 2});
      if (name != "ROCK") record->ignore({3});
      if (name.starts_with("PV")) record->ignore({4, 5});
    }
  }
}

}  // namespace fluvia::reservoir
