#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/properties.hpp"

// What a case may have beyond isothermal black oil.

namespace fluvia::reservoir {

inline constexpr double standard_temperature = 288.7055555555556;  ///< 60 °F.

struct ThermalFluid {
  Curve specific_heat;  ///< Along temperature, as all curves here.
  Curve viscosity;      ///< Empty if it does not change with temperature.
  double reference_temperature = 0;
  std::array<double, 2> expansion{};  ///< Linear and quadratic.
};

struct ThermalRegion {
  PerPhase<ThermalFluid> fluids;
  double viscosity_pressure = 0;  ///< VISCREF: where the curves of viscosity hold.
  double viscosity_dissolved_gas = 0;
};

struct Thermal {
  std::vector<ThermalRegion> regions;      ///< By PVT region.
  std::vector<Curve> rock_specific_heat;   ///< By volume, for each saturation region; or else:
  std::vector<double> rock_heat_capacity;  ///< By volume, for each cell.
};

/// CO2STORE or H2STORE. Brine is the water phase if the case has one. Else the deck calls it oil.
struct Storage {
  bool hydrogen = false;
  double molality = 0;     ///< Of NaCl.
  bool dissolves = false;  ///< DISGASW and VAPWAT.
  bool vaporises = false;
  std::optional<std::array<double, 2>> diffusivity;  ///< In the brine and in the gas.
  std::vector<double> dispersivity;                  ///< For each cell, or empty.
};

/// Its concentration counts per surface volume of its carrier.
struct Tracer {
  std::string name;
  Phase carrier = water;
  std::vector<double> initial_concentration;
};

struct Component {
  double critical_temperature = 0;
  double critical_pressure = 0;
  double critical_volume = 0;
  double molar_mass = 0;
  double acentric_factor = 0;
  double omega_a = 0;
  double omega_b = 0;
  double shift = 0;  ///< As a share of the covolume.
};

struct Conditions {
  double temperature = standard_temperature;
  double pressure = 101325;
};

struct Composition {
  enum class Equation { peng_robinson, peng_robinson_1978, soave_redlich_kwong };

  Equation equation = Equation::peng_robinson;
  std::vector<std::string> names;
  std::vector<Component> components;
  std::vector<double> interaction;  ///< The whole square.
  std::vector<Curve> k_values;      ///< KVTABLE: for each component, along pressure; or empty.
  std::array<double, 5> viscosity_coefficients{0.1023, 0.023364, 0.058533, -0.040758, 0.0093324};
  double temperature = 0;
  Conditions standard;
  std::vector<Conditions> separators;  ///< The liquid passes through them in order, to the stock tank.
  std::vector<std::vector<Curve>> against_depth;  ///< For each equilibration region and component.
};

/// A side of a cell that BCCON names.
struct BoundaryFace {
  int group = 0;  ///< The deck's number.
  int cell = 0;
  double area = 0;
  double depth = 0;
  double transmissibility = 0;  ///< From the cell's centre, as is the next.
  double heat_conductance = 0;
};

}  // namespace fluvia::reservoir
