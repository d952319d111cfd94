#include "reservoir/modules/foam/foam.hpp"

#include <fmt/core.h>

#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/initial_state.hpp"
#include "reservoir/modules/foam/physics/terms.hpp"

namespace fluvia::reservoir {
namespace {

constexpr const char* foam_name = "foam";

Phase foam_carrier(const Source& source) {
  Phase carrier = gas;
  for (const NamedRecord& record : records_of(source, "FOAMOPTS"))
    carrier = record.option("carrier") == "GAS" ? gas : water;
  return carrier;
}

double foam_unit(const Source& source) {
  return source.units.mass() /
         (foam_carrier(source) == gas ? source.units.gas_volume : source.units.liquid_volume);
}

Module::Table read_foam_curves(const Source& source, const char* name, int regions) {
  Module::Table curves{.flat_ends = true};
  for (const Table& table : read_tables(source.require(name, "for FOAM"), regions, {foam_unit(source), 1})) {
    table.require_range(1, 0, 1e30);
    curves.curves.push_back(table.curve(1));
  }
  return curves;
}

Module read_foam(const Source& source, CellArrays&, Case& model) {
  const Phase carrier = foam_carrier(source);
  if (!model.phases[carrier]) source.require("WATER", "to carry the foam of FOAMOPTS");
  const std::string name = carrier == gas ? "gas" : "water";
  Module module{.name = foam_name,
                .carrier = carrier,
                .header = "reservoir/modules/foam/physics/terms.hpp",
                .terms = fmt::format("foam::Terms<{{}}, {}>", name),
                .steps = {{.function = "amounts",
                           .outputs = {"foam_amounts"},
                           .inputs = {name + "_shrinkage", name + "_saturation", "pore_volume"}},
                          {.function = "slow_gas", .outputs = {"gas_mobility"}}},
                .initial_concentration = std::vector<double>(model.grid.cell_count()),
                .memory_name = "peak_foam_adsorption",
                .letter = 'T',
                .suffix = "FOA",
                .block_vector = "TCNFFOA",
                .field_name = "FOAM"};
  module.numbers[module_properties] = module.numbers[module_memory] = 1;
  const int rocks = source.count("TABDIMS", 1);
  module.tables[foam::mobility_table] = read_foam_curves(source, "FOAMMOB", source.count("TABDIMS", 2));
  module.tables[foam::adsorption_table] = read_foam_curves(source, "FOAMADS", rocks);
  for (const NamedRecord& record : region_records(source, source.require("FOAMROCK", "for FOAM"), rocks)) {
    module.of_regions.insert(module.of_regions.end(), {record.integer("adsorption_index") == 1 ? 1.0 : 0.0,
                                                       record.non_negative("density")});
  }
  // An amount is about a reservoir volume of the carrier at the strongest concentration of the table.
  const double shrinkage = carrier == gas ? typical_pressure(model) / units::atmosphere : 1;
  module.amount_scale =
      1 / (shrinkage * std::max(module.tables[foam::mobility_table].curves.front().x.back(), 1e-9));
  return module;
}

Command read_injected_foam(const NamedRecord& record, const ReadContext& context) {
  const int solute = solute_named(context.model, foam_name);
  const Module& module = context.model.modules[solute - context.model.solute_of_module(0)];
  const units::System& unit = context.source.units;
  const double volume = module.carrier == gas ? unit.gas_volume : unit.liquid_volume;
  return SetConcentration{.wells = record.wells(),
                          .solute = solute,
                          .concentration = record.non_negative("concentration") * unit.mass() / volume};
}

}  // namespace

ModuleReader foam_reader() {
  using enum deck::Shape;
  return {.switch_keyword = "FOAM",
          .keywords = {{"FOAMMOB FOAMADS", "P", tables}, {"FOAMROCK", "P", rows}, {"FOAMOPTS", "P", record}},
          .layouts = {{"FOAMOPTS", {one_of("carrier", "GAS WATER"), only_as("model", "TAB")}},
                      {"FOAMROCK", {{"adsorption_index", as::number, 1}, {"density", as::rock_density}}}},
          .commands = {{"WFOAM", {{"wells"}, {"concentration", as::number, 0}}, read_injected_foam}},
          .needs_switch = "FOAMMOB FOAMADS FOAMROCK FOAMOPTS WFOAM",
          .conflicts = "COMPS CO2STORE H2STORE SOLVENT",
          .read = read_foam,
          .phases = "GAS"};
}

}  // namespace fluvia::reservoir
