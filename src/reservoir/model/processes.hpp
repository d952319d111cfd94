#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/properties.hpp"
#include "reservoir/physics/cubic_eos.hpp"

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

/// ROCKPROP and ROCKCON: rock beyond the grid, without end, that takes up heat by conduction.
struct SurroundingRock {
  struct Contact {
    int cell = 0;
    double area = 0;
  };
  std::optional<double> temperature;  ///< Empty: that of each cell at the start.
  double conductivity = 0;
  double heat_capacity = 0;       ///< By volume.
  std::vector<Contact> contacts;  ///< One at most for each cell.
};

struct Thermal {
  std::vector<ThermalRegion> regions;      ///< By PVT region.
  std::vector<Curve> rock_specific_heat;   ///< By volume, for each saturation region; or else:
  std::vector<double> rock_heat_capacity;  ///< By volume, for each cell.
  bool built_in_water = false;             ///< From IAPWS-95, in a model that stores no gas.
  std::vector<SurroundingRock> surroundings;
};

/// CO2STORE or H2STORE. Brine is the water phase if the case has one. Else the deck calls it oil.
struct Storage {
  bool hydrogen = false;

  bool dissolves = false;  ///< DISGASW and VAPWAT.
  bool vaporises = false;
  std::optional<std::array<double, 2>> diffusivity;  ///< In the brine and in the gas.
  std::vector<double> dispersivity;                  ///< For each cell, or empty.
};

/// Its concentration counts per surface volume of its carrier.
struct Tracer {
  std::string name;
  Phase carrier = water;
  int hydrocarbon = -1;  ///< The component of an equation of state that carries it, counted as surface gas.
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
  double shift = 0;          ///< As a share of the covolume.
  double specific_heat = 0;  ///< Of the ideal gas at the standard temperature, by mass.
  double specific_heat_slope = 0;
  double diffusivity_in_oil = 0;
  double diffusivity_in_gas = 0;
};

struct Conditions {
  double temperature = standard_temperature;
  double pressure = 101325;

  /// Of an ideal gas.
  double molar_volume() const { return gas_constant * temperature / pressure; }
};

struct Composition {
  enum class Equation { peng_robinson, peng_robinson_1978, soave_redlich_kwong };

  Equation equation = Equation::peng_robinson;
  std::vector<std::string> names;
  std::vector<Component> components;
  std::vector<double> interaction;  ///< The whole square.
  std::vector<Curve> k_values;      ///< KVTABLE: for each component, along pressure; or empty.
  std::array<double, 5> viscosity_coefficients{0.1023, 0.023364, 0.058533, -0.040758, 0.0093324};
  double temperature = 0;  ///< In a thermal model, the mean at the start.
  bool diffuses = false;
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
