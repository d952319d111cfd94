#include <numeric>

#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {

namespace {

/// All the numbers of these tables are positive.
std::vector<Table> along_temperature(const Source& source, const Keyword& keyword, int count) {
  std::vector<Table> tables = read_tables(source, keyword, count);
  for (const Table& table : tables) {
    for (int column = 0; column < std::ssize(table.columns); ++column)
      table.require_range(column, 1e-30, 1e30);
  }
  return tables;
}

void read_viscosities(const Source& source, std::vector<ThermalRegion>& regions) {
  const int count = static_cast<int>(regions.size());
  for (const auto& [name, phase] : {std::pair("WATVISCT", water), std::pair("OILVISCT", oil)}) {
    const Keyword* const keyword = source.find(name);
    if (keyword == nullptr) continue;
    const auto tables = along_temperature(source, *keyword, count);
    const auto references =
        region_records(source, source.require("VISCREF", std::string("for ") + name), count);
    for (int region = 0; region < count; ++region) {
      regions[region].fluids[phase].viscosity = tables[region].curve(1);
      regions[region].viscosity_pressure = references[region].number("pressure");
      regions[region].viscosity_dissolved_gas = references[region].number("dissolved_gas");
    }
  }
}

void read_expansion(const Source& source, std::vector<ThermalRegion>& regions) {
  for (const Phase phase : {water, oil, gas}) {
    const Keyword* const keyword = source.find(std::array{"WATDENT", "OILDENT", "GASDENT"}[phase]);
    if (keyword == nullptr) continue;
    const auto records = region_records(source, *keyword, static_cast<int>(regions.size()));
    for (std::size_t region = 0; region < regions.size(); ++region) {
      const NamedRecord& record = records[region];
      ThermalFluid& fluid = regions[region].fluids[phase];
      fluid.reference_temperature = record.number("temperature");
      fluid.expansion = {record.number("linear_expansion"), record.number("quadratic_expansion")};
    }
  }
}

}  // namespace

void read_temperatures(Source& source, CellArrays& arrays, Case& model) {
  const auto either = [&](const char* first, const char* second) {
    return source.find(first) != nullptr ? source.find(first) : source.find(second);
  };
  const Keyword* const constant = either("RTEMP", "RTEMPA");
  const Keyword* const by_depth = either("RTEMPVD", "TEMPVD");
  if (!model.thermal && !model.storage) {
    if (!model.composition && (constant != nullptr || by_depth != nullptr || arrays.has("TEMPI"))) {
      source.note("Skipped the temperatures: isothermal black oil does not depend on them");
    }
    return;
  }
  const units::System& unit = source.units;
  const int count = source.count("EQLDIMS", 1);
  std::vector<Curve> curves;
  if (by_depth != nullptr) {
    for (const Table& table : read_tables(source, *by_depth, count)) curves.push_back(table.curve(1));
  } else if (constant != nullptr) {
    curves.assign(count, {{0}, {unit.kelvin(exact_numbers(*constant, 1, 1).front())}});
  } else if (model.thermal && source.find("RESTART") != nullptr) {
    return;
  } else if (!arrays.has("TEMPI") || !model.initial.equilibria.empty()) {
    source.fail("the initial temperature needs RTEMP or RTEMPVD; TEMPI alone serves only without EQUIL");
  }
  for (std::size_t region = 0; region < model.initial.equilibria.size(); ++region)
    model.initial.equilibria[region].temperature = curves[region];
  std::vector<double>& temperature = model.initial.temperature;
  if (arrays.has("TEMPI")) temperature = arrays.gather("TEMPI", model.grid.cartesian_index, 1, -200);
  for (double& given : temperature) given = unit.kelvin(given);
  for (int cell = static_cast<int>(temperature.size()); cell < model.grid.cell_count(); ++cell) {
    temperature.push_back(value_at(curves[model.regions.equilibration[cell]], model.grid.depth[cell]));
  }
}

void read_thermal(const Source& source, CellArrays& arrays, Case& model) {
  Thermal& thermal = *model.thermal;
  if (arrays.has("HEATCR")) {
    thermal.rock_heat_capacity =
        arrays.gather("HEATCR", model.grid.cartesian_index, as::heat_by_volume(1, source.units));
  } else {
    const Keyword& keyword = source.require("SPECROCK", "or HEATCR for THERMAL");
    for (const Table& table : along_temperature(source, keyword, source.count("TABDIMS", 1))) {
      thermal.rock_specific_heat.push_back(table.curve(1));
    }
  }
  if (model.storage) return;
  const int count = source.count("TABDIMS", 2);
  const std::vector<double>& initial = model.initial.temperature;
  if (model.composition)
    model.composition->temperature = std::reduce(initial.begin(), initial.end()) / model.grid.cell_count();
  const bool has_black_oil = !model.composition && (model.phases[oil] || model.phases[gas]);
  if (!has_black_oil && (thermal.built_in_water || !model.phases[water])) {
    if (const Keyword* const heats = source.find("SPECHEAT"))
      heats->fail("is not used: no fluid takes its heat from it");
    return thermal.regions.resize(count);
  }
  for (const Table& table : along_temperature(source, source.require("SPECHEAT", "for THERMAL"), count)) {
    thermal.regions.push_back({{{{table.curve(2)}, {table.curve(1)}, {table.curve(3)}}}});
  }
  read_viscosities(source, thermal.regions);
  read_expansion(source, thermal.regions);
}

}  // namespace fluvia::reservoir
