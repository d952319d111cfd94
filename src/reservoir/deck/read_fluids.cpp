#include <fmt/core.h>

#include <cmath>

#include "reservoir/deck/module_reader.hpp"
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/fluids/brine_and_gas.hpp"

namespace fluvia::reservoir {
namespace {

PvtRows pvt_rows(const Table& table) {
  for (const int column : {1, 2}) table.require_range(column, 1e-30, 1e30);
  return {table.columns[0], table.columns[1], table.columns[2]};
}

/// PVTO and PVTG: each region's records end with an empty one. The second column has the sign of `order` for
/// its slope.
std::vector<std::vector<PvtBranch>> read_branches(const Source& source, const Keyword& keyword, int count,
                                                  int order) {
  const std::span<const Item> columns = layout_of(keyword.name);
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
    const Table table =
        make_table(source, keyword.name, record.where(), std::span(numbers).subspan(1), columns.subspan(1));
    table.require_monotone(0, order, true);
    const double key = columns[0].dimension(numbers[0], source.units);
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

SlightlyCompressibleFluid slightly_compressible(const NamedRecord& record) {
  const SlightlyCompressibleFluid fluid{record.number("pressure"), record.number("volume_factor"),
                                        record.number("compressibility"), record.number("viscosity"),
                                        record.number("viscosibility")};
  if (fluid.volume_factor <= 0 || fluid.viscosity <= 0)
    record.record().fail("items 2 and 4 must be positive");
  return fluid;
}

PerPhase<double> surface_densities(const NamedRecord& record) {
  constexpr double air_density = 1.22;
  if (record.record().keyword() == "DENSITY")
    return {record.number("water"), record.number("oil"), record.number("gas")};
  const double oil_gravity = 141.5 / (record.number("oil_API") + 131.5);
  return {record.number("water") * standard_water_density, oil_gravity * standard_water_density,
          record.number("gas") * air_density};
}

void read_densities(const Source& source, std::vector<PvtRegion>& regions) {
  const Keyword* const gravity = source.find("DENSITY") == nullptr ? source.find("GRAVITY") : nullptr;
  const Keyword& keyword = gravity != nullptr ? *gravity : source.require("DENSITY", "or GRAVITY");
  const auto records = region_records(source, keyword, static_cast<int>(regions.size()));
  for (std::size_t region = 0; region < regions.size(); ++region) {
    const PerPhase<double>& density = regions[region].surface_density = surface_densities(records[region]);
    if (std::ranges::min(density) < 0) records[region].record().fail("a density cannot be negative");
  }
}

void read_built_in_brine(const Source& source, Case& model) {
  for (const NamedRecord& record : records_of(source, "SALINITY")) {
    model.molality = record.number("moles_in_a_kilogram");
    if (model.molality < 0 || model.molality > 6)
      record.record().fail("the molality must lie between 0 and 6");
  }
  take_built_in_densities(model);
}

void read_oil(const Source& source, Case& model, int count) {
  std::vector<PvtRegion>& regions = model.properties.pvt;
  if (model.dissolved_gas) {
    auto tables = read_branches(source, source.require("PVTO", "for DISGAS"), count, 1);
    for (int region = 0; region < count; ++region) regions[region].live_oil = std::move(tables[region]);
  } else if (const Keyword* const constant = source.find("PVCDO")) {
    const auto records = region_records(source, *constant, count);
    for (int region = 0; region < count; ++region) {
      regions[region].slightly_compressible_oil = slightly_compressible(records[region]);
    }
  } else {
    const auto tables = read_tables(source, source.require("PVDO", "or PVCDO for oil without DISGAS"), count);
    for (int region = 0; region < count; ++region) regions[region].dead_oil = pvt_rows(tables[region]);
  }
}

void read_gas(const Source& source, Case& model, int count) {
  std::vector<PvtRegion>& regions = model.properties.pvt;
  if (model.vaporised_oil) {
    auto tables = read_branches(source, source.require("PVTG", "for VAPOIL"), count, -1);
    for (int region = 0; region < count; ++region) regions[region].wet_gas = std::move(tables[region]);
  } else {
    const auto tables = read_tables(source, source.require("PVDG", "for gas without VAPOIL"), count);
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
    for (PvtRegion& region : model.properties.pvt) region.surface_density[water] = standard_water_density;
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
    const auto records = region_records(source, source.require("PVTW", "for WATER"), count);
    for (int region = 0; region < count; ++region) {
      model.properties.pvt[region].water = slightly_compressible(records[region]);
    }
  }
  if (model.phases[oil] && !model.composition) read_oil(source, model, count);
  if (model.phases[gas] && !model.composition) read_gas(source, model, count);
  // Records beyond the count of TABDIMS, and those of absent phases, belong to no cell.
  for (const std::string& name : words("PVTW PVCDO DENSITY GRAVITY ROCK")) {
    for (const Record* record : source.records(name)) {
      for (int item = 1; item <= std::ssize(layout_of(name)); ++item) record->ignore({item});
    }
  }
}

}  // namespace fluvia::reservoir
