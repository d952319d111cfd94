#include "reservoir/discretise/fluids/brine_and_gas.hpp"

#include <cmath>

#include "reservoir/discretise/fluids/correlations.hpp"

namespace fluvia::reservoir {

BrineAndGas::BrineAndGas(bool stores_hydrogen, double molality)
    : hydrogen_(stores_hydrogen),
      molality_(molality),
      gas_(stores_hydrogen ? hydrogen() : carbon_dioxide()),
      salt_(1 - 1 / (1 + salt_molar_mass * molality)) {
  surface_.fill(1);
  surface_ = along(standard_temperature, {Conditions().pressure}).front();
}

std::vector<BrineAndGas::Row> BrineAndGas::along(double temperature,
                                                 const std::vector<double>& pressures) const {
  using enum StorageTables::Column;
  // These keep both enthalpies positive. Each component keeps its own, so they cancel from every balance.
  constexpr double water_offset = 2.4e6;
  constexpr double gas_offset = 4e5;
  const Isotherm of_gas(gas_, temperature);
  const Isotherm of_water(pure_water(), temperature);
  const double salt_factor = viscosity_factor_of_salt(temperature, salt_);
  const double gas_moles = surface_gas_density() / gas_.molar_mass;
  const double water_mass = surface_brine_density() * (1 - salt_);
  Isotherm::State liquid{1000};
  std::vector<Row> rows;
  for (const double pressure : pressures) {
    // Water is taken as a liquid even below its vapour pressure.
    liquid = of_water.from(liquid.density, pressure).value();
    const Isotherm::State free = of_gas.at(pressure);
    const Solubility solubility =
        hydrogen_ ? hydrogen_solubility(temperature, pressure, std::exp(free.log_fugacity), molality_)
                  : carbon_dioxide_solubility(temperature, pressure, molality_);
    Row& row = rows.emplace_back();
    row[brine_density] = liquid.density + density_added_by_salt(temperature, pressure, salt_);
    row[brine_viscosity] = water_viscosity(temperature, liquid.density) * salt_factor;
    row[brine_enthalpy] = liquid.enthalpy + water_offset;
    row[gas_density] = free.density;
    row[gas_viscosity] =
        (hydrogen_ ? hydrogen_viscosity : carbon_dioxide_viscosity)(temperature, free.density);
    row[gas_enthalpy] = free.enthalpy + gas_offset;
    row[saturated_dissolved_gas] = solubility.molality * water_mass / gas_moles;
    row[saturated_vaporised_water] = solubility.water_fraction / (1 - solubility.water_fraction) * gas_moles *
                                     pure_water().molar_mass / water_mass;
    row[dissolved_volume] = solubility.molar_volume * gas_moles;
  }
  return rows;
}

void take_built_in_densities(Case& model) {
  const BrineAndGas fluids(model);
  for (PvtRegion& region : model.properties.pvt) {
    region.surface_density[model.brine()] = fluids.surface_brine_density();
    if (model.storage) region.surface_density[gas] = fluids.surface_gas_density();
  }
}

}  // namespace fluvia::reservoir
