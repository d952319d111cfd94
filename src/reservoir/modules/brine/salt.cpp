#include "reservoir/modules/brine/salt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "reservoir/deck/tables.hpp"
#include "reservoir/discretise/case_features.hpp"
#include "reservoir/discretise/fluid_tables.hpp"
#include "reservoir/discretise/fluids/brine_and_gas.hpp"
#include "reservoir/discretise/fluids/correlations.hpp"
#include "reservoir/discretise/initial_state.hpp"
#include "reservoir/modules/brine/physics/salt_terms.hpp"

namespace fluvia::reservoir {
namespace {

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// That of a brine whose surface volume holds this much salt.
double molality_of(double salinity) {
  double density = 1000;
  double molality = 0;
  for (int round = 0; round < 20; ++round) {
    molality = salinity / (salt_molar_mass * (density - salinity));
    density = BrineAndGas(false, molality).surface_brine_density();
  }
  return molality;
}

/// Of halite in water (Potter, Babcock and Brown 1977).
double saturated_molality(double temperature) {
  const double celsius = temperature - 273.15;
  const double share = 0.26218 + celsius * (7.2e-5 + 1.06e-6 * celsius);
  return share / (salt_molar_mass * (1 - share));
}

/// The curves of `salt::Factor`, at the mean initial pressure and temperature.
std::vector<Curve> salt_factors(const Case& model, double greatest_molality) {
  using enum StorageTables::Column;
  const auto describe = [&, temperature = mean_of(model.initial.temperature)](double molality) {
    const BrineAndGas fluids(model.storage && model.storage->hydrogen, molality);
    const BrineAndGas::Row row = fluids.along(temperature, {typical_pressure(model)}).front();
    const double water_share = 1 - fluids.salt();
    const double surface_water = fluids.surface_brine_density() * water_share;
    std::array<double, salt::factor_count> values{};
    values[salt::water_content] = row[brine_density] * water_share;
    values[salt::mass_per_water] = 1 / water_share;
    values[salt::viscosity] = row[brine_viscosity];
    values[salt::gas_solubility] = row[saturated_dissolved_gas] / surface_water;
    values[salt::vapour_content] = row[saturated_vaporised_water] * surface_water;
    return std::pair(row[brine_density] * fluids.salt(), values);
  };
  constexpr int intervals = 64;
  const auto of_mean = describe(model.molality).second;
  std::vector<Curve> curves(salt::factor_count);
  for (int knot = 0; knot <= intervals; ++knot) {
    const auto [concentration, values] = describe(greatest_molality * knot / intervals);
    for (int k = 0; k < salt::factor_count; ++k) {
      curves[k].x.push_back(concentration);
      curves[k].y.push_back(of_mean[k] > 0 ? values[k] / of_mean[k] : 1);
    }
  }
  return curves;
}

/// Without PERMFACT, the cube of the open share of the pores, as in the law of Kozeny and Carman.
Curve permeability_factor(const Source& source) {
  if (const Keyword* const keyword = source.find("PERMFACT")) {
    const Table table = read_tables(source, *keyword, 1).front();
    table.require_range(1, 0, 1e30);
    return table.curve(1);
  }
  constexpr int intervals = 100;
  Curve curve;
  for (int knot = 0; knot <= intervals; ++knot) {
    curve.x.push_back(1.0 * knot / intervals);
    curve.y.push_back(std::pow(curve.x.back(), 3));
  }
  return curve;
}

/// The salt in a volume of each cell's pores.
std::vector<double> initial_salt(const Case& model, const std::vector<double>& salinity,
                                 const Curve& water_content) {
  const Features features = features_of(model);
  ArrayStore store;
  const FluidTables tables = pack_fluids(model, features, store);
  const InitialCells cells = initial_cells(model, features, tables);
  std::vector<double> all;
  for (std::size_t cell = 0; cell < salinity.size(); ++cell) {
    const Fluid<int> fluid{tables, features, model.regions.pvt[cell], model.initial.temperature[cell]};
    const double shrinkage = fluid.at<water>(cells.pressure[cell], cells.dissolved_gas[cell]).shrinkage;
    double dissolved = 0;
    for (int round = 0; round < 12; ++round)
      dissolved = salinity[cell] * shrinkage * value_at(water_content, dissolved);
    all.push_back(dissolved * cells.water_saturation[cell]);
  }
  return all;
}

std::vector<PropertyStep> salt_steps(const Case& model) {
  std::vector<std::string> mobilities;
  for (const Phase phase : {water, oil, gas}) {
    if (model.phases[phase])
      mobilities.push_back(std::array{"water", "oil", "gas"}[phase] + std::string("_mobility"));
  }
  std::vector<PropertyStep> steps{
      {.function = "precipitate",
       .outputs = {"pore_volume", "dissolved_salt"},
       .inputs = {"water_saturation"}},
      {.function = "fluid", .outputs = {"water_shrinkage", "water_viscosity"}, .inputs = {"dissolved_salt"}},
      {.function = "weigh", .outputs = {"water_density"}, .inputs = {"dissolved_salt"}},
      {.function = "clog", .outputs = mobilities, .inputs = {"dissolved_salt"}},
      {.function = "amounts", .outputs = {"salt_amounts"}, .inputs = {"dissolved_salt"}}};
  if (model.storage)
    steps.push_back({.function = "salt_out", .outputs = {"ratio_limits"}, .inputs = {"dissolved_salt"}});
  return steps;
}

}  // namespace

Module read_built_in_salt(const Source& source, std::vector<double> salinity, Case& model) {
  constexpr double most_salt = 450;  // kg/m³, where the correlations end.
  double greatest_molality = saturated_molality(mean_of(model.initial.temperature));
  double solid_density = 2165;
  for (const NamedRecord& record : records_of(source, "SALTSOL")) {
    const double solubility = record.number("solubility");
    solid_density = record.given("solid_density").value_or(solid_density);
    if (solubility <= 0 || solubility > most_salt || solid_density <= most_salt)
      record.record().fail(fmt::format(
          "the solubility must be positive and at most {0} kg/m³, and the solid denser than {0} kg/m³",
          most_salt));
    greatest_molality = molality_of(solubility);
  }

  if (salinity.empty()) {
    const BrineAndGas given(model);
    salinity.assign(model.grid.cell_count(), given.surface_brine_density() * given.salt());
  } else if (source.find("SALINITY") != nullptr) {
    source.find("SALINITY")->fail("and SALT or SALTVD both set the salinity; keep one");
  } else if (std::ranges::max(salinity) > most_salt) {
    source.fail(fmt::format("SALT and SALTVD can give at most {} kg/m³", most_salt));
  } else {
    model.molality = molality_of(mean_of(salinity));
    take_built_in_densities(model);
  }

  const std::vector<Curve> factors = salt_factors(model, greatest_molality);
  constexpr double typical_salinity = 100;  // kg/m³
  Module module{
      .name = "salt",
      .header = "reservoir/modules/brine/physics/salt_terms.hpp",
      .terms = "salt::Terms<{}>",
      .steps = salt_steps(model),
      .tables = {{{.curves = factors, .flat_ends = true},
                  {.curves = {permeability_factor(source)}, .flat_ends = true}}},
      .of_regions = {factors.front().x.back(), solid_density},
      .amount_scale = 1 / typical_salinity,
      .initial_concentration = initial_salt(model, salinity, factors[salt::water_content]),
      .letter = 'S',
      .block_vector = "SALTTOT",
      .field_name = "SALTTOT",
      .shown = {
          {.property = salt::salinity, .field_name = "SALT", .block_vector = "SCN", .is_concentration = true},
          {.property = salt::solid_saturation, .field_name = "SALTP", .block_vector = "SALTP"}}};
  module.numbers[module_properties] = salt::property_count;
  return module;
}

}  // namespace fluvia::reservoir
