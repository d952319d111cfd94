#include "reservoir/modules/solvent/solvent.hpp"

#include <fmt/core.h>

#include <cmath>

#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/initial_state.hpp"
#include "reservoir/modules/solvent/physics/terms.hpp"

namespace fluvia::reservoir {
namespace {

constexpr const char* solvent_name = "solvent";

/// One column of a keyword for each region, or `fallback` for each if the deck lacks the keyword. Its values
/// are fractions.
std::vector<Curve> read_fractions(const Source& source, const char* name, int regions, int column,
                                  const std::optional<Curve>& fallback = {}) {
  if (source.find(name) == nullptr && fallback) return {static_cast<std::size_t>(regions), *fallback};
  std::vector<Curve> curves;
  for (const Table& table : read_tables(source, source.require(name, "for the solvent"), regions)) {
    table.require_range(column, 0, 1);
    curves.push_back(table.curve(column));
  }
  return curves;
}

/// Appends the curves of one region after another.
template <std::size_t count>
void append_by_region(const std::array<std::vector<Curve>, count>& families, std::vector<Curve>& curves) {
  for (std::size_t region = 0; region < families.front().size(); ++region) {
    for (const std::vector<Curve>& family : families) curves.push_back(family[region]);
  }
}

void read_flow_curves(const Source& source, bool mixes, std::vector<Curve>& curves) {
  const int regions = source.count("TABDIMS", 1);
  const Curve rising{{0, 1}, {0, 1}};
  std::array<std::vector<Curve>, solvent::flow_curve_count> families;
  families[solvent::gas_share] = read_fractions(source, "SSFN", regions, 1);
  families[solvent::solvent_share] = read_fractions(source, "SSFN", regions, 2);
  families[solvent::hydrocarbons_in_water] =
      read_fractions(source, "SOF2", regions, 1, mixes ? std::nullopt : std::optional(rising));
  families[solvent::miscible_gas_share] = read_fractions(source, "MSFN", regions, 1, rising);
  families[solvent::miscible_oil_share] = read_fractions(source, "MSFN", regions, 2, Curve{{0, 1}, {1, 0}});
  append_by_region(families, curves);
}

void read_mixing_regions(const Source& source, CellArrays& arrays, const Case& model, Module& module) {
  const NamedRecord options(source, source.find("MISCIBLE")->record());
  const int regions = source.count("MISCIBLE", options.position("regions"));
  const Curve zero{{0}, {0}};
  const Curve one{{0}, {1}};
  std::array<std::vector<Curve>, solvent::mixing_curve_count> families;
  families[solvent::miscibility_by_share] = read_fractions(source, "MISC", regions, 1);
  families[solvent::miscibility_by_pressure] = read_fractions(source, "PMISC", regions, 1, one);
  families[solvent::shielded_oil] = read_fractions(source, "SORWMIS", regions, 1, zero);
  families[solvent::shielded_gas] = read_fractions(source, "SGCWMIS", regions, 1, zero);
  families[solvent::mixing_by_pressure] = read_fractions(source, "TLPMIXPA", regions, 1, one);

  std::vector<Curve>& curves = module.tables[0].curves;
  std::array<std::vector<double>, 3> by_region;
  for (const NamedRecord& record :
       region_records(source, source.require("TLMIXPAR", "for MISCIBLE"), regions)) {
    by_region[solvent::first_mixing_curve].push_back(
        static_cast<double>(curves.size() + solvent::mixing_curve_count * by_region[0].size()));
    by_region[solvent::viscosity_omega].push_back(record.number("viscosity_omega"));
    by_region[solvent::density_omega].push_back(
        record.given("density_omega").value_or(record.number("viscosity_omega")));
    for (const int plane : {solvent::viscosity_omega, solvent::density_omega}) {
      if (by_region[plane].back() < 0 || by_region[plane].back() > 1)
        record.record().fail("its items must lie between 0 and 1");
    }
  }
  append_by_region(families, curves);
  const std::vector<double> numbers = arrays.gather("MISCNUM", model.grid.cartesian_index, 1, 1, regions);
  for (const std::vector<double>& plane : by_region) {
    for (const double number : numbers) module.of_cells.push_back(plane[static_cast<int>(number) - 1]);
  }
}

void read_solvent_fluid(const Source& source, const Case& model, Module& module) {
  const int regions = source.count("TABDIMS", 2);
  for (const Table& table : read_tables(source, source.require("PVDS", "for SOLVENT"), regions)) {
    for (const int column : {1, 2}) table.require_range(column, 1e-30, 1e30);
    Curve shrinkage = table.curve(1);
    Curve fluidity = table.curve(2);
    for (std::size_t row = 0; row < shrinkage.y.size(); ++row) {
      shrinkage.y[row] = 1 / shrinkage.y[row];
      fluidity.y[row] = shrinkage.y[row] / fluidity.y[row];
    }
    module.tables[1].curves.insert(module.tables[1].curves.end(), {shrinkage, fluidity});
  }
  for (const NamedRecord& record : region_records(source, source.require("SDENSITY", "for SOLVENT"), regions))
    module.of_regions.push_back(record.positive("density"));
  module.amount_scale =
      1 / value_at(module.tables[1].curves[solvent::shrinkage_curve], typical_pressure(model));
}

Module read_solvent(const Source& source, CellArrays& arrays, Case& model) {
  const bool mixes = source.find("MISCIBLE") != nullptr;
  Module module{.name = solvent_name,
                .carrier = no_carrier,
                .header = "reservoir/modules/solvent/physics/terms.hpp",
                .terms = fmt::format("solvent::Terms<{{}}, {}>", mixes),
                .steps = {{.function = "part_from_gas",
                           .outputs = {"gas_mobility", "oil_mobility"},
                           .inputs = {"gas_density", "oil_density", "concentrations"}}},
                .letter = 'N',
                .block_vector = "NSAT",
                .field_name = "SSOL"};
  module.numbers[module_properties] = added_phase_property_count;
  module.initial_concentration = arrays.has("SSOL")
                                     ? arrays.gather("SSOL", model.grid.cartesian_index, 1, 0, 1)
                                     : std::vector<double>(model.grid.cell_count());
  module.tables[0].flat_ends = true;
  read_flow_curves(source, mixes, module.tables[0].curves);
  read_solvent_fluid(source, model, module);
  if (!mixes) return module;
  arrays["MISCNUM"];
  read_mixing_regions(source, arrays, model, module);
  module.steps.push_back({.function = "relieve_capillarity", .outputs = {"gas_pressure"}});
  return module;
}

Command read_injected_solvent(const NamedRecord& record, const ReadContext& context) {
  if (record.non_negative("fraction") > 1) record.fail("fraction", "is at most 1");
  return SetConcentration{.wells = record.wells(),
                          .solute = solute_named(context.model, solvent_name),
                          .concentration = record.number("fraction")};
}

std::vector<KeywordLayout> solvent_layouts() {
  const Item pressure{"pressure", as::pressure};
  // clang-format off
  return {
      {"MISCIBLE", {{"regions", as::number, 1}, ignored("rows"), only_as("upwinding", "NONE")}},
      {"PVDS", {pressure, {"volume_factor", as::gas_volume_factor}, {"viscosity", as::viscosity}}},
      {"SDENSITY", {{"density", as::density}}},
      {"SSFN", {{"share_of_the_gases"}, {"gas_factor"}, {"solvent_factor"}}},
      {"MSFN", {{"gases_share_of_the_hydrocarbons"}, {"gas_factor"}, {"oil_factor"}}},
      {"MISC", {{"solvent_share_of_the_gases"}, {"miscibility"}}},
      {"PMISC", {pressure, {"miscibility"}}},
      {"SORWMIS", {{"water_saturation"}, {"residual_oil"}}},
      {"SGCWMIS", {{"water_saturation"}, {"critical_gas"}}},
      {"TLMIXPAR", {{"viscosity_omega"}, derived("density_omega", as::number, "that of viscosity")}},
      {"TLPMIXPA", {pressure, {"factor_of_omega"}}},
  };
  // clang-format on
}

}  // namespace

ModuleReader solvent_reader() {
  using enum deck::Shape;
  return {.switch_keyword = "SOLVENT",
          .keywords = {{"MISCIBLE", "R", record},
                       {"PVDS SSFN MSFN MISC PMISC SORWMIS SGCWMIS TLPMIXPA", "P", tables},
                       {"SDENSITY TLMIXPAR", "P", rows},
                       {"MISCNUM", "N", tables},
                       {"SSOL", "S", tables}},
          .layouts = solvent_layouts(),
          .commands = {{"WSOLVENT", {{"wells"}, {"fraction", as::number, 0}}, read_injected_solvent}},
          .arrays = {{"MISCNUM", 1}, {"SSOL", NAN}},
          .needs_switch = "MISCIBLE PVDS SSFN MISC TLMIXPAR SSOL WSOLVENT",
          .conflicts = "COMPS CO2STORE H2STORE THERMAL TEMP VAPOIL SOURCE BCPROP",
          .read = read_solvent,
          .phases = "WATER OIL GAS"};
}

}  // namespace fluvia::reservoir
