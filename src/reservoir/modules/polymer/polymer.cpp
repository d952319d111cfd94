#include "reservoir/modules/polymer/polymer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "reservoir/deck/tables.hpp"
#include "reservoir/modules/polymer/physics/layout.hpp"

namespace fluvia::reservoir {
namespace {

constexpr const char* component_name = "polymer";

const Keyword& required(const Source& source, const char* name) {
  return source.require(name, "for POLYMER");
}

/// Then that module thickens the water, in place of PLYVISC and PLMIXPAR.
bool is_weighed(const Source& source) { return source.find("POLYMW") != nullptr; }

std::vector<Curve> read_thickening(const Source& source) {
  if (is_weighed(source)) return std::vector<Curve>(source.count("TABDIMS", 2), {{0, 1}, {1, 1}});
  std::vector<Curve> curves;
  for (const Table& table : read_tables(source, required(source, "PLYVISC"), source.count("TABDIMS", 2))) {
    table.require_range(1, 1, 1e30);
    curves.push_back(table.curve(1));
  }
  return curves;
}

std::vector<Curve> read_adsorption(const Source& source) {
  std::vector<Curve> curves;
  for (const Table& table : read_tables(source, required(source, "PLYADS"), source.count("TABDIMS", 1)))
    curves.push_back(table.curve(1));
  return curves;
}

std::vector<double> read_polymer_rock(const Source& source) {
  std::vector<double> numbers;
  for (const NamedRecord& record :
       region_records(source, required(source, "PLYROCK"), source.count("TABDIMS", 1))) {
    std::array<double, polymer::rock_size> rock{};
    rock[polymer::dead_pore_space] = record.non_negative("dead_pore_space");
    rock[polymer::residual_resistance] = record.number("residual_resistance");
    rock[polymer::rock_density] = record.number("density");
    rock[polymer::desorbs] = record.integer("adsorption_index") == 1 ? 1 : 0;
    rock[polymer::max_adsorption] = record.positive("max_adsorption");
    if (rock[polymer::dead_pore_space] >= 1) record.fail("dead_pore_space", "must be less than 1");
    if (rock[polymer::residual_resistance] < 1) record.fail("residual_resistance", "must be at least 1");
    numbers.insert(numbers.end(), rock.begin(), rock.end());
  }
  return numbers;
}

/// Both planes of `polymer::Plane`.
std::vector<double> read_mixing(const Source& source, CellArrays& arrays, const std::vector<int>& cells) {
  const int regions = source.count("REGDIMS", 10);
  std::vector<double> omega(regions, 1);
  if (!is_weighed(source)) {
    const std::vector<NamedRecord> records = region_records(source, required(source, "PLMIXPAR"), regions);
    for (int region = 0; region < regions; ++region) {
      omega[region] = records[region].non_negative("omega");
      if (omega[region] > 1) records[region].fail("omega", "must lie between 0 and 1");
    }
  }
  std::vector<double> greatest;
  for (const NamedRecord& record : region_records(source, required(source, "PLYMAX"), regions))
    greatest.push_back(record.positive("concentration"));

  arrays["PLMIXNUM"];
  const std::vector<double> numbers = arrays.gather("PLMIXNUM", cells, 1, 1, regions);
  std::vector<double> planes;
  for (const std::vector<double>& by_region : {omega, greatest}) {
    for (const double number : numbers) planes.push_back(by_region[static_cast<int>(number) - 1]);
  }
  return planes;
}

/// The table of `shear_factor`. The deck's holds at a reference concentration; this takes that out.
std::vector<double> read_shear(const Source& source, const Keyword& keyword, const Curve& thickening) {
  const units::System& unit = source.units;
  const double reference = value_at(thickening, as::concentration(keyword.record().number(1), unit));
  if (reference <= 1) keyword.fail("needs a reference concentration at which PLYVISC exceeds 1");
  const Table table = read_tables(source, keyword, 1).front();
  table.require_range(0, 1e-300, 1e30);
  const auto [speeds, factors] = table.curve(1);
  std::vector<double> pairs;
  for (std::size_t row = 0; row < speeds.size(); ++row)
    pairs.insert(pairs.end(), {std::log(speeds[row]), (reference * factors[row] - 1) / (reference - 1)});
  return pairs;
}

std::span<const double> greatest_concentrations(const Module& module) {
  const std::size_t cells = module.initial_concentration.size();
  return std::span(module.of_cells).subspan(polymer::greatest_concentration_plane * cells, cells);
}

Module read_polymer(const Source& source, CellArrays& arrays, Case& model) {
  const Keyword* const shear = source.find("PLYSHLOG");
  Module module{
      .name = component_name,
      .header = "reservoir/modules/polymer/physics/terms.hpp",
      .terms = fmt::format("polymer::Terms<{{}}, {}>", shear != nullptr),
      .steps = {{.function = "solution", .outputs = {"polymer_solution"}},
                {.function = "amounts",
                 .outputs = {"polymer_amounts"},
                 .inputs = {"polymer_solution", "water_shrinkage", "water_saturation", "pore_volume"}},
                {.function = "slow_water", .outputs = {"water_mobility"}, .inputs = {"polymer_solution"}}},
      .memory_name = "peak_adsorption",
      .letter = 'C',
      .block_vector = "CCN",
      .field_name = "POLYMER"};
  module.numbers[module_properties] = polymer::cell_property_count;
  module.numbers[module_memory] = 1;
  module.numbers[module_sandface] = polymer::sandface_property_count;

  const std::vector<int>& cells = model.grid.cartesian_index;
  module.tables[polymer::thickening_table] = {.curves = read_thickening(source)};
  module.of_regions = read_polymer_rock(source);
  module.tables[polymer::adsorption_table] = {.curves = read_adsorption(source), .flat_ends = true};
  module.of_cells = read_mixing(source, arrays, cells);
  module.initial_concentration = arrays.has("SPOLY")
                                     ? arrays.gather("SPOLY", cells, as::concentration(1, source.units))
                                     : std::vector<double>(cells.size());
  module.amount_scale = 1 / std::ranges::max(greatest_concentrations(module));
  if (shear != nullptr) {
    module.of_flow = read_shear(source, *shear, module.tables[polymer::thickening_table].curves.front());
    module.numbers[module_flow] = polymer::flow_property_count;
  }
  return module;
}

Command read_injection(const NamedRecord& record, const ReadContext& context) {
  const std::vector<Module>& modules = context.model.modules;
  const auto module = std::ranges::find(modules, component_name, &Module::name);
  const double concentration = record.non_negative("concentration");
  if (concentration > std::ranges::min(greatest_concentrations(*module)) * (1 + 1e-9))
    record.fail("concentration", "exceeds PLYMAX");
  return SetConcentration{.wells = record.wells(),
                          .solute = solute_named(context.model, component_name),
                          .concentration = concentration};
}

}  // namespace

ModuleReader polymer_reader() {
  using enum deck::Shape;
  return {.switch_keyword = "POLYMER",
          .keywords = {{"PLYVISC PLYADS", "P", tables},
                       {"PLYROCK PLMIXPAR PLYMAX", "P", rows},
                       {"PLYSHLOG", "P", headed},
                       {"PLMIXNUM", "N", tables},
                       {"SPOLY", "S", tables}},
          .layouts = {{"PLYVISC", {{"concentration", as::concentration}, {"viscosity_factor"}}},
                      {"PLYADS", {{"concentration", as::concentration}, {"adsorbed_mass_fraction"}}},
                      {"PLYROCK",
                       {{"dead_pore_space"},
                        {"residual_resistance"},
                        {"density", as::rock_density},
                        {"adsorption_index", as::number, 1},
                        {"max_adsorption"}}},
                      {"PLMIXPAR", {{"omega"}}},
                      {"PLYMAX", {{"concentration", as::concentration}, ignored("salt")}},
                      {"PLYSHLOG", {{"water_speed", as::speed}, {"viscosity_factor"}}}},
          .commands = {{"WPOLYMER",
                        {{"wells"}, {"concentration", as::concentration, 0}, only("salt", 0)},
                        read_injection}},
          .arrays = {{"PLMIXNUM", 1}, {"SPOLY", std::numeric_limits<double>::quiet_NaN()}},
          .needs_switch = "PLYVISC PLYROCK PLYSHLOG WPOLYMER SPOLY",
          .conflicts = "COMPS CO2STORE H2STORE",
          .read = read_polymer};
}

}  // namespace fluvia::reservoir
