#pragma once

#include <string>

#include "base/units.hpp"
#include "reservoir/model/module.hpp"

namespace fluvia::reservoir {

// clang-format off
enum class Measure {
  none, liquid_volume, gas_volume, reservoir_volume, liquid_rate, gas_rate, reservoir_rate, pressure, gas_oil_ratio,
  oil_gas_ratio, density, viscosity, transmissibility, liquid_index, gas_index, time, years, seconds,
  temperature, mass, mass_rate, concentration, gas_concentration, gas_volume_factor, energy, power, moles, mole_rate,
  length, area,
};
// clang-format on

/// A unit of result files: its name there, and its size in SI.
struct ResultUnit {
  std::string name;
  double size = 1;
  double zero = 0;  ///< In SI.
};

ResultUnit result_unit(Measure measure, const units::System& system);

/// That of a module's unknown.
Measure measure_of(const Module& module);

/// 1 for METRIC, 2 for FIELD and 3 for LAB, as ECLIPSE files have it.
int system_code(const units::System& system);

}  // namespace fluvia::reservoir
