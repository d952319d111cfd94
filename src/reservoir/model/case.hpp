#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/processes.hpp"
#include "reservoir/model/properties.hpp"
#include "reservoir/model/reporting.hpp"
#include "reservoir/model/schedule.hpp"

// A checked reservoir model in SI units. Arrays over cells hold the active ones, in the deck's order.
// Regions, cells, wells and groups count from 0.

namespace fluvia::reservoir {

/// Two cells that exchange fluid, neighbours or not. A pair appears once, with `first < second`.
struct Face {
  int first = 0;
  int second = 0;
  double transmissibility = 0;  ///< m³; 0 only where the case has `FaceGeometry`.
};

/// What heat, diffusion and shear need of a face.
struct FaceGeometry {
  double heat_conductance = 0;  ///< W/K.
  double diffusive_length = 0;  ///< Porosity times area over distance.
  double pore_area = 0;
};

struct Grid {
  std::array<int, 3> dimensions{};
  std::vector<int> cartesian_index;  ///< i + nx (j + ny k).
  std::vector<double> pore_volume;   ///< At the rock's reference pressure.
  std::vector<double> depth;         ///< Of the centre.
  std::vector<double> top;           ///< The mean depth of the upper face.
  std::vector<double> bottom;
  std::vector<Face> faces;
  /// These three are empty for isothermal black oil and for compositional models.
  std::vector<FaceGeometry> face_geometry;
  std::vector<double> bulk_volume;
  std::vector<double> rock_volume;
  std::vector<BoundaryFace> boundary_faces;

  int cell_count() const { return static_cast<int>(pore_volume.size()); }
};

/// Each has a value for every cell.
struct Regions {
  std::vector<int> pvt;
  std::vector<int> rock;
  std::vector<int> saturation;
  std::vector<int> imbibition;
  std::vector<int> equilibration;
  std::vector<int> fluid_in_place;  ///< -1 for a cell that lies in none.
};

/// One record of EQUIL with its tables against depth. An empty table means saturation at the contact.
struct Equilibrium {
  double datum_depth = 0;
  double datum_pressure = 0;
  double water_contact = 0;
  double water_contact_capillary_pressure = 0;
  double gas_contact = 0;
  double gas_contact_capillary_pressure = 0;
  int accuracy = 0;  ///< Item 9.
  Curve dissolved_gas;
  Curve bubble_point;
  Curve vaporised_oil;
  Curve dew_point;
  Curve temperature;  ///< Empty where the fluids do not depend on it.
};

/// THPRES for flow from one equilibration region to another. Both directions are listed.
struct ThresholdPressure {
  int from = 0;
  int to = 0;
  std::optional<double> pressure;  ///< Empty: whatever keeps the initial state at rest.
};

struct InitialState {
  std::vector<Equilibrium> equilibria;  ///< Empty if the arrays below give the state.
  std::vector<double> imposed_water;    ///< SWATINIT, or empty.
  std::vector<double> pressure;
  std::vector<double> water_saturation;  ///< This and the next three may be empty, for zeros.
  std::vector<double> gas_saturation;
  std::vector<double> dissolved_gas;
  std::vector<double> vaporised_oil;
  std::vector<ThresholdPressure> thresholds;
  std::vector<double> temperature;  ///< Empty unless the case is thermal or stores gas.
};

/// AQUCT or AQUFETP, with AQUANCON.
struct AnalyticAquifer {
  struct Contact {
    int cell = 0;
    double share = 0;  ///< Of the aquifer's influx area; the shares add up to 1.
  };

  int id = 0;  ///< The deck's.
  bool carter_tracy = true;
  double datum_depth = 0;
  std::optional<double> initial_pressure;  ///< Empty: in equilibrium with the reservoir.
  int pvt_region = 0;
  /// m³/Pa: Carter and Tracy's influx constant, or Fetkovich's volume times total compressibility.
  double capacity = 0;
  double time_constant_per_viscosity = 0;  ///< Carter-Tracy: porosity c_t r² / k, in 1/Pa.
  Curve influence;                         ///< Carter-Tracy: dimensionless pressure along dimensionless time.
  double productivity = 0;                 ///< Fetkovich, m³/(s Pa).
  std::vector<Contact> contacts;
};

/// AQUNUM. Its cells and their faces are part of the grid; they start full of water.
struct NumericalAquifer {
  int id = 0;
  std::vector<int> cells;  ///< The first one touches the reservoir.
  std::vector<std::optional<double>> initial_pressure;
};

/// One unit of the deck in SI units, for the few formulas and messages that need them.
struct DeckScales {
  double time = 86400;
  PerPhase<double> surface_volume{1, 1, 1};
  double reservoir_volume = 1;
};

struct Case {
  std::string title;
  std::int64_t start = 0;  ///< Seconds since 1970-01-01.
  DeckScales scales;
  PerPhase<bool> phases{};
  bool dissolved_gas = false;
  bool vaporised_oil = false;
  double gravity = 9.80665;

  Grid grid;
  Regions regions;
  Properties properties;
  InitialState initial;
  std::vector<AnalyticAquifer> analytic_aquifers;
  std::vector<NumericalAquifer> numerical_aquifers;
  std::optional<Thermal> thermal;
  std::optional<Storage> storage;
  std::optional<Polymer> polymer;
  std::optional<Composition> composition;
  std::vector<Tracer> tracers;
  Schedule schedule;
  Capacity capacity;
  Reporting reporting;
};

}  // namespace fluvia::reservoir
