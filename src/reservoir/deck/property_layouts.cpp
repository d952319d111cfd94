#include "reservoir/deck/layouts.hpp"
#include "reservoir/physics/end_points.hpp"

namespace fluvia::reservoir {
namespace {

// clang-format off
std::vector<KeywordLayout> saturation_layouts() {
  const Item sw{"water_saturation"};
  const Item sg{"gas_saturation"};
  const Item so{"oil_saturation"};
  const Item krw{"water_relative_permeability"};
  const Item krg{"gas_relative_permeability"};
  const Item kro{"oil_relative_permeability"};
  const Item pc{"capillary_pressure", as::pressure};
  return {
      {"SWOF", {sw, krw, kro, pc}},
      {"SWFN", {sw, krw, pc}},
      {"SGOF", {sg, krg, kro, pc}},
      {"SLGOF", {{"liquid_saturation"}, krg, kro, pc}},
      {"SGFN GSF", {sg, krg, pc}},
      {"SGWFN", {sg, krg, krw, pc}},
      {"WSF", {sw, krw}},
      {"SOF2", {so, kro}},
      {"SOF3", {so, {"oil_relative_permeability_in_water"}, {"oil_relative_permeability_in_gas"}}},
      {"SWOFLET SGOFLET",
       {{"lowest", as::number, 0}, {"critical", as::number, 0},
        {"L", as::number, 1}, {"E", as::number, 1}, {"T", as::number, 1}, {"height", as::number, 1},
        {"oil_lowest", as::number, 0}, {"oil_critical", as::number, 0},
        {"oil_L", as::number, 1}, {"oil_E", as::number, 1}, {"oil_T", as::number, 1}, {"oil_height", as::number, 1},
        ignored("capillary_L"), ignored("capillary_E"), ignored("capillary_T"),
        only("greatest_capillary_pressure", 0), only("threshold_pressure", 0)}},
      {"STONE1EX", {{"exponent", as::number, 1}}},
      {"TOLCRIT", {{"relative_permeability", as::number, default_negligible_permeability}}},
      {"SCALECRS", {one_of("three_points", "NO YES")}},
      {"EHYSTR", {{"curvature", as::number, 0.1}, {"model", as::number, 0}, ignored("wetting_curvature"),
                  {"trapping", as::number, 0.1}, one_of("curves", "BOTH PC KR"), only_as("reversal", "RETR"),
                  only_as("initial_mobility", "DRAIN"), only_as("wetting_phase", "OIL"),
                  only_as("baker_oil", "NO"), only_as("baker_gas", "NO"), only_as("baker_water", "NO"),
                  only("threshold", 0), only("wetting_correction", 0)}},
  };
}

std::vector<KeywordLayout> fluid_layouts() {
  const Item pressure{"pressure", as::pressure};
  const Item viscosity{"viscosity", as::viscosity};
  const Item viscosibility{"viscosibility", as::compressibility, 0};
  const Item gas_factor{"volume_factor", as::gas_volume_factor};
  return {
      {"PVTW", {pressure, {"volume_factor", as::number, 1}, metric("compressibility", as::compressibility, 4e-5),
                {"viscosity", as::viscosity, 0.5}, viscosibility}},
      {"PVCDO", {pressure, {"volume_factor", as::number, 1}, {"compressibility", as::compressibility}, viscosity,
                 viscosibility}},
      {"PVDO", {pressure, {"volume_factor"}, viscosity}},
      {"PVDG", {pressure, gas_factor, viscosity}},
      {"PVTO", {{"dissolved_gas", as::gas_oil_ratio}, pressure, {"volume_factor"}, viscosity}},
      {"PVTG", {pressure, {"vaporised_oil", as::oil_gas_ratio}, gas_factor, viscosity}},
      {"DENSITY", {metric("oil", as::density, 600), metric("water", as::density, standard_water_density),
                   metric("gas", as::density, 1)}},
      {"GRAVITY", {{"oil_API", as::number, 45.5}, {"water", as::number, 1}, {"gas", as::number, 0.7773}}},
      {"SALINITY", {{"moles_in_a_kilogram", as::number, 0}}},
      {"THCO2MIX", {only_as("salt", "NONE"), only_as("liquid", "NONE"), only_as("gas", "NONE")}},
      {"DIFFAWAT DIFFAGAS", {{"coefficient", as::diffusivity},
                             derived("second_coefficient", as::diffusivity, "only the first")}},
      {"STCOND", {derived("temperature", as::temperature, "60 °F"), derived("pressure", as::pressure, "1 atm")}},
  };
}

std::vector<KeywordLayout> rock_and_heat_layouts() {
  const Item temperature{"temperature", as::temperature};
  return {
      {"ROCK", {metric("pressure", as::pressure, units::atmosphere / units::bar),
                {"compressibility", as::compressibility, 0}}},
      {"ROCKOPTS", {only_as("pressure", "PRESSURE"), only_as("reference", "NOSTORE"),
                    one_of("region_set", "PVTNUM SATNUM ROCKNUM"), only_as("initial_curve", "DEFLATION")}},
      {"ROCKTAB", {{"pressure", as::pressure}, {"pore_volume_multiplier"}, {"transmissibility_multiplier"}}},
      {"ROCKWNOD", {{"rise_of_water_saturation"}}},
      {"OVERBURD", {{"depth", as::length}, {"pressure", as::pressure}}},
      {"AQUTAB", {{"dimensionless_time"}, {"dimensionless_pressure"}}},
      {"SPECROCK", {temperature, {"heat_capacity", as::heat_by_volume}}},
      {"SPECHEAT", {temperature, {"oil", as::heat_by_mass}, {"water", as::heat_by_mass}, {"gas", as::heat_by_mass}}},
      {"WATVISCT OILVISCT", {temperature, {"viscosity", as::viscosity}}},
      {"VISCREF", {{"pressure", as::pressure}, {"dissolved_gas", as::gas_oil_ratio, 0}}},
      {"WATDENT OILDENT GASDENT", {metric("temperature", as::absolute_temperature, 293.15),
                                   metric("linear_expansion", as::per_degree, 3e-4),
                                   metric("quadratic_expansion", as::per_square_degree, 3e-6)}},
  };
}
// clang-format on

}  // namespace

// Those of PROPS.
std::vector<KeywordLayout> property_layouts() {
  std::vector<KeywordLayout> all;
  for (const auto& part : {saturation_layouts(), fluid_layouts(), rock_and_heat_layouts()})
    all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace fluvia::reservoir
