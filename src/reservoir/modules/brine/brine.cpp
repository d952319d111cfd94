#include "reservoir/modules/brine/brine.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "reservoir/deck/tables.hpp"
#include "reservoir/modules/brine/physics/terms.hpp"
#include "reservoir/modules/brine/salt.hpp"

namespace fluvia::reservoir {
namespace {

constexpr const char* salt_name = "salt";

struct BrineRegion {
  double reference_pressure = 0;
  std::array<Curve, brine::column_count> curves;
};

/// Without PVTWSALT the salt changes nothing.
BrineRegion passive_brine(const PvtRegion& fluids) {
  const SlightlyCompressibleFluid& given = fluids.water;
  const auto constant = [](double value) { return Curve{{0}, {value}}; };
  return {given.reference_pressure,
          {constant(given.volume_factor), constant(given.compressibility), constant(given.viscosity),
           constant(given.viscosibility), constant(fluids.surface_density[water])}};
}

/// Each region has a record with its reference pressure, and then a table.
BrineRegion read_brine_region(const Source& source, const Keyword& keyword, std::size_t region,
                              const PvtRegion& fluids) {
  const units::System& unit = source.units;
  if (keyword.tables.size() < 2 * region + 2)
    keyword.fail(fmt::format("lacks the two records of PVT region {}", region + 1));
  const std::vector<double> head = table_numbers(keyword, keyword.tables[2 * region]);
  if (head.empty() || !(head[0] > 0)) keyword.fail("needs a reference pressure before each table");
  if (head.size() > 1 && head[1] > 0) keyword.fail("supports no reference salinity but 0, in item 2");
  const deck::Numbers& rows = keyword.tables[2 * region + 1];
  const Table table =
      make_table(source, keyword.name, rows.where(), table_numbers(keyword, rows), layout_of("PVTWSALT"));
  table.require_monotone(0, 1, true);
  for (const int column : {1, 3}) table.require_range(column, 1e-30, 1e30);

  Curve density{{0}, {fluids.surface_density[water]}};
  if (const Keyword* const densities = source.find("BDENSITY")) {
    density = {table.columns[0],
               table_numbers(*densities, densities->tables[std::min(region, densities->tables.size() - 1)])};
    if (density.y.size() != density.x.size() ||
        !std::ranges::all_of(density.y, [](double value) { return value > 0; }))
      densities->fail("needs a positive density for each row of PVTWSALT");
    for (double& value : density.y) value *= unit.density;
  }
  return {head[0] * unit.pressure, {table.curve(1), table.curve(2), table.curve(3), table.curve(4), density}};
}

std::vector<double> read_initial_salinity(const Source& source, CellArrays& arrays, const Case& model) {
  const double unit = as::concentration(1, source.units);
  if (arrays.has("SALT")) return arrays.gather("SALT", model.grid.cartesian_index, unit);
  std::vector<double> salinity(model.grid.cell_count());
  const Keyword* const by_depth = source.find("SALTVD");
  if (by_depth == nullptr) return salinity;
  const std::vector<Table> tables = read_tables(source, *by_depth, source.count("EQLDIMS", 1));
  std::vector<Curve> curves;
  for (const Table& table : tables) {
    table.require_range(1, 0, 1e30);
    curves.push_back(table.curve(1));
  }
  for (int cell = 0; cell < model.grid.cell_count(); ++cell)
    salinity[cell] = value_at(curves[model.regions.equilibration[cell]], model.grid.depth[cell]);
  return salinity;
}

/// Wells, aquifers and the initial equilibrium know one water in each region: that of the mean salinity.
void describe_mean_water(const BrineRegion& region, double salinity, PvtRegion& fluids) {
  const auto at = [&](brine::Column column) { return value_at(region.curves[column], salinity); };
  fluids.water = {.reference_pressure = region.reference_pressure,
                  .volume_factor = at(brine::volume_factor),
                  .compressibility = at(brine::compressibility),
                  .viscosity = at(brine::viscosity),
                  .viscosibility = at(brine::viscosibility)};
  fluids.surface_density[water] = at(brine::surface_density);
}

Module read_brine(const Source& source, CellArrays& arrays, Case& model) {
  if (model.has_built_in_brine()) {
    const bool is_given = arrays.has("SALT") || source.find("SALTVD") != nullptr;
    return read_built_in_salt(
        source, is_given ? read_initial_salinity(source, arrays, model) : std::vector<double>(), model);
  }
  for (const std::string& name : words("THERMAL TEMP PRECSALT SALTSOL PERMFACT")) {
    if (const Keyword* const keyword = source.find(name))
      keyword->fail(
          "goes with BRINE only where the water is built in: with CO2STORE or H2STORE, or with THERMAL and "
          "neither PVTW nor PVTWSALT");
  }
  Module module{.name = salt_name,
                .header = "reservoir/modules/brine/physics/terms.hpp",
                .terms = "brine::Terms<{}>",
                .steps = {{.function = "fluid",
                           .outputs = {"water_shrinkage", "water_viscosity"},
                           .inputs = {"water_pressure"}},
                          {.function = "weigh", .outputs = {"water_density"}, .inputs = {"water_shrinkage"}},
                          {.function = "amounts",
                           .outputs = {"salt_amounts"},
                           .inputs = {"water_shrinkage", "water_saturation"}}},
                .initial_concentration = read_initial_salinity(source, arrays, model),
                .letter = 'S',
                .block_vector = "SCN",
                .field_name = "SALT"};
  const std::vector<double>& initial = module.initial_concentration;
  const double mean = std::reduce(initial.begin(), initial.end()) / static_cast<double>(initial.size());
  constexpr double typical_salinity = 100;  // kg/m³
  module.amount_scale = 1 / typical_salinity;
  module.tables[0].flat_ends = true;
  const Keyword* const tables = source.find("PVTWSALT");
  for (std::size_t number = 0; number < model.properties.pvt.size(); ++number) {
    PvtRegion& fluids = model.properties.pvt[number];
    const BrineRegion region =
        tables == nullptr ? passive_brine(fluids) : read_brine_region(source, *tables, number, fluids);
    module.of_regions.push_back(region.reference_pressure);
    module.tables[0].curves.insert(module.tables[0].curves.end(), region.curves.begin(), region.curves.end());
    describe_mean_water(region, mean, fluids);
  }
  return module;
}

Command read_injected_salt(const NamedRecord& record, const ReadContext& context) {
  return SetConcentration{.wells = record.wells(),
                          .solute = solute_named(context.model, salt_name),
                          .concentration = record.non_negative("concentration"),
                          .recycled_group = record.has("group") ? read_group(record, "group") : ""};
}

}  // namespace

ModuleReader brine_reader() {
  using enum deck::Shape;
  return {.switch_keyword = "BRINE",
          .keywords = {{"PVTWSALT BDENSITY", "P", tables},
                       {"SALT SALTVD", "S", tables},
                       {"PRECSALT", "R", flag},
                       {"SALTSOL", "P", record},
                       {"PERMFACT", "P", tables}},
          .layouts = {{"PVTWSALT",
                       {{"salinity", as::concentration},
                        {"volume_factor"},
                        {"compressibility", as::compressibility},
                        {"viscosity", as::viscosity},
                        {"viscosibility", as::compressibility}}},
                      {"SALTVD", {{"depth", as::length}, {"salinity", as::concentration}}},
                      {"SALTSOL",
                       {{"solubility", as::concentration},
                        derived("solid_density", as::density, "that of halite")}},
                      {"PERMFACT", {{"open_share_of_the_pores"}, {"permeability_factor"}}}},
          .commands = {{"WSALT",
                        {{"wells"}, {"concentration", as::concentration, 0}, {"group"}},
                        read_injected_salt}},
          .arrays = {{"SALT", NAN}},
          .needs_switch = "PVTWSALT BDENSITY SALT SALTVD WSALT PRECSALT SALTSOL PERMFACT",
          .conflicts = "COMPS",
          .read = read_brine,
          .water_table = "PVTWSALT"};
}

}  // namespace fluvia::reservoir
