#include "reservoir/summary/measures.hpp"

#include <array>

namespace fluvia::reservoir {

int system_code(const units::System& system) {
  return system.name == "METRIC" ? 1 : system.name == "FIELD" ? 2 : 3;
}

Measure measure_of(const Module& module) {
  if (module.carrier == no_carrier || module.wear) return Measure::none;
  return module.carrier == gas ? Measure::gas_concentration : Measure::concentration;
}

ResultUnit result_unit(Measure measure, const units::System& system) {
  const auto unit = [&](double size, const char* metric, const char* field, const char* lab) {
    return ResultUnit{std::array{metric, field, lab}[system_code(system) - 1], size};
  };
  switch (measure) {
    case Measure::liquid_volume: return unit(system.liquid_volume, "SM3", "STB", "SCC");
    case Measure::gas_volume: return unit(system.gas_volume, "SM3", "MSCF", "SCC");
    case Measure::reservoir_volume: return unit(system.reservoir_volume, "RM3", "RB", "RCC");
    case Measure::liquid_rate: return unit(system.liquid_rate(), "SM3/DAY", "STB/DAY", "SCC/HR");
    case Measure::gas_rate: return unit(system.gas_rate(), "SM3/DAY", "MSCF/DAY", "SCC/HR");
    case Measure::reservoir_rate: return unit(system.reservoir_rate(), "RM3/DAY", "RB/DAY", "RCC/HR");
    case Measure::pressure: return unit(system.pressure, "BARSA", "PSIA", "ATMA");
    case Measure::gas_oil_ratio: return unit(system.gas_oil_ratio(), "SM3/SM3", "MSCF/STB", "SCC/SCC");
    case Measure::oil_gas_ratio: return unit(system.oil_gas_ratio(), "SM3/SM3", "STB/MSCF", "SCC/SCC");
    case Measure::density: return unit(system.density, "KG/M3", "LB/FT3", "G/CC");
    case Measure::viscosity: return {"CP", system.viscosity};
    case Measure::transmissibility:
      return unit(system.transmissibility(), "CPR3/D/B", "CPRB/D/P", "CPCC/H/A");
    case Measure::liquid_index:
      return unit(system.liquid_rate() / system.pressure, "SM3/D/B", "STB/D/P", "SCC/H/A");
    case Measure::gas_index:
      return unit(system.gas_rate() / system.pressure, "SM3/D/B", "MSCF/D/P", "SCC/H/A");
    case Measure::time: return unit(system.time, "DAYS", "DAYS", "HOURS");
    case Measure::years: return {"YEARS", 365.25 * units::day};
    case Measure::seconds: return {"SECONDS", 1};
    case Measure::temperature: return {system.is_field() ? "F" : "C", system.degree(), system.kelvin(0)};
    case Measure::mass: return unit(system.mass(), "KG", "LB", "G");
    case Measure::mass_rate: return unit(system.mass() / system.time, "KG/DAY", "LB/DAY", "G/HR");
    case Measure::concentration:
      return unit(system.mass() / system.liquid_volume, "KG/SM3", "LB/STB", "G/SCC");
    case Measure::gas_concentration:
      return unit(system.mass() / system.gas_volume, "KG/SM3", "LB/MSCF", "G/SCC");
    case Measure::gas_volume_factor:
      return unit(system.reservoir_volume / system.gas_volume, "RM3/SM3", "RB/MSCF", "RCC/SCC");
    case Measure::energy: return unit(system.energy(), "KJ", "BTU", "J");
    case Measure::power: return unit(system.energy() / system.time, "KJ/DAY", "BTU/DAY", "J/HR");
    case Measure::moles: return unit(system.mole(), "KG-M", "LB-M", "G-M");
    case Measure::mole_rate: return unit(system.mole() / system.time, "KG-M/DAY", "LB-M/DAY", "G-M/HR");
    case Measure::length: return unit(system.length, "M", "FT", "CM");
    case Measure::area: return unit(system.area(), "M2", "FT2", "CM2");
    case Measure::none: break;
  }
  return {};
}

}  // namespace fluvia::reservoir
