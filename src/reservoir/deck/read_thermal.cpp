#include <numeric>
#include "reservoir/deck/read_properties.hpp"
#include "reservoir/deck/tables.hpp"

namespace fluvia::reservoir {

namespace {

std::vector<Table> along_temperature(const Source& source, const Keyword& keyword, int count,
                                     std::vector<double> units) {
  units.insert(units.begin(), 1);
  std::vector<Table> tables = read_tables(keyword, count, units);
  for (Table& table : tables) {
    for (double& temperature : table.columns[0]) temperature = source.units.kelvin(temperature);
    for (int column = 0; column < std::ssize(units); ++column) table.require_range(column, 1e-30, 1e30);
  }
  return tables;
}

void read_viscosities(const Source& source, std::vector<ThermalRegion>& regions) {
  const int count = static_cast<int>(regions.size());
  for (const auto& [name, phase] : {std::pair("WATVISCT", water), std::pair("OILVISCT", oil)}) {
    const Keyword* const keyword = source.find(name);
    if (keyword == nullptr) continue;
    const auto tables = along_temperature(source, *keyword, count, {source.units.viscosity});
    const auto references = region_records(source.require("VISCREF", std::string("for ") + name), count);
    for (int region = 0; region < count; ++region) {
      regions[region].fluids[phase].viscosity = tables[region].curve(1);
      regions[region].viscosity_pressure = references[region]->number(1) * source.units.pressure;
      regions[region].viscosity_dissolved_gas =
          references[region]->number(2, 0) * source.units.gas_oil_ratio();
    }
  }
}

void read_expansion(const Source& source, std::vector<ThermalRegion>& regions) {
  const double degree = source.units.degree();
  for (const Phase phase : {water, oil, gas}) {
    const Keyword* const keyword = source.find(std::array{"WATDENT", "OILDENT", "GASDENT"}[phase]);
    if (keyword == nullptr) continue;
    const auto records = region_records(*keyword, static_cast<int>(regions.size()));
    for (std::size_t region = 0; region < regions.size(); ++region) {
      const Record& record = *records[region];
      ThermalFluid& fluid = regions[region].fluids[phase];
      fluid.reference_temperature = record.number(1, 293.15 / degree) * degree;
      fluid.expansion = {record.number(2, 3e-4 * degree) / degree,
                         record.number(3, 3e-6 * degree * degree) / (degree * degree)};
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
    for (const Table& table : read_tables(*by_depth, count, {unit.length, 1}))
      curves.push_back(table.curve(1));
  } else if (constant != nullptr) {
    curves.assign(count, {{0}, exact_numbers(*constant, 1, 1)});
  } else if (model.thermal && source.find("RESTART") != nullptr) {
    return;
  } else if (!arrays.has("TEMPI") || !model.initial.equilibria.empty()) {
    source.fail("the initial temperature needs RTEMP or RTEMPVD; TEMPI alone serves only without EQUIL");
  }
  for (std::size_t region = 0; region < curves.size(); ++region) {
    for (double& temperature : curves[region].y) temperature = unit.kelvin(temperature);
    if (!model.initial.equilibria.empty()) model.initial.equilibria[region].temperature = curves[region];
  }
  std::vector<double>& temperature = model.initial.temperature;
  if (arrays.has("TEMPI")) temperature = arrays.gather("TEMPI", model.grid.cartesian_index, 1, -200);
  for (double& given : temperature) given = unit.kelvin(given);
  for (int cell = static_cast<int>(temperature.size()); cell < model.grid.cell_count(); ++cell) {
    temperature.push_back(value_at(curves[model.regions.equilibration[cell]], model.grid.depth[cell]));
  }
}

void read_thermal(const Source& source, CellArrays& arrays, Case& model) {
  const units::System& unit = source.units;
  Thermal& thermal = *model.thermal;
  const double by_volume = unit.energy() / (unit.length * unit.area() * unit.degree());
  if (arrays.has("HEATCR")) {
    thermal.rock_heat_capacity = arrays.gather("HEATCR", model.grid.cartesian_index, by_volume);
  } else {
    const Keyword& keyword = source.require("SPECROCK", "or HEATCR for THERMAL");
    for (const Table& table : along_temperature(source, keyword, source.count("TABDIMS", 1), {by_volume})) {
      thermal.rock_specific_heat.push_back(table.curve(1));
    }
  }
  if (model.storage) return;
  const int count = source.count("TABDIMS", 2);
  const double by_mass = unit.energy() / (unit.mass() * unit.degree());
  const std::vector<double>& initial = model.initial.temperature;
  if (model.composition)
    model.composition->temperature = std::reduce(initial.begin(), initial.end()) / model.grid.cell_count();
  const bool has_black_oil = !model.composition && (model.phases[oil] || model.phases[gas]);
  if (!has_black_oil && (thermal.built_in_water || !model.phases[water])) {
    if (const Keyword* const heats = source.find("SPECHEAT"))
      heats->fail("is not used: no fluid takes its heat from it");
    return thermal.regions.resize(count);
  }
  for (const Table& table : along_temperature(source, source.require("SPECHEAT", "for THERMAL"), count,
                                              {by_mass, by_mass, by_mass})) {
    thermal.regions.push_back({{{{table.curve(2)}, {table.curve(1)}, {table.curve(3)}}}});
  }
  read_viscosities(source, thermal.regions);
  read_expansion(source, thermal.regions);
}

}  // namespace fluvia::reservoir
