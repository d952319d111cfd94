#pragma once

#include "kernel/lane.hpp"

namespace fluvia::reservoir {

/// Brine and a stored gas, bilinear in the logarithm of the pressure and in the temperature.
struct StorageTables {
  // clang-format off
  enum Column : int {
    brine_density, brine_viscosity, brine_enthalpy, gas_density, gas_viscosity, gas_enthalpy,
    saturated_dissolved_gas, saturated_vaporised_water,
    dissolved_volume,  // Of a surface volume of gas, in brine.
    column_count,
  };
  // clang-format on

  static constexpr double least_pressure = 2e4;

  struct Axis {
    double first;
    double inverse_step;
    int count;
  };

  View<const double> values;  ///< By temperature, pressure and column.
  Axis log_pressure;
  Axis temperature;

  template <class Real>
  FLUVIA_FN Real at(Column column, const Real& pressure, const Real& kelvin) const {
    const auto locate = [](const Axis& axis, const Real& x, Real& weight) {
      const Real place = (x - axis.first) * axis.inverse_step;
      const auto node = convert<int>(select(place > 0, min(value_of(place), axis.count - 2.0), 0.0));
      weight = place - convert<double>(node);
      return node;
    };
    Real along;
    Real across;
    const auto entry = (locate(temperature, kelvin, across) * log_pressure.count +
                        locate(log_pressure, log(pressure), along)) *
                           column_count +
                       column;
    const auto line = [&](const auto& first) {
      const auto low = gather(values, first);
      return low + (gather(values, first + column_count) - low) * along;
    };
    const Real colder = line(entry);
    return colder + across * (line(entry + log_pressure.count * column_count) - colder);
  }
};

}  // namespace fluvia::reservoir
