#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/mesh.hpp"
#include "reservoir/model/module.hpp"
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

/// A term of a consistent flux: the pressure of `cell`, times `weight`, adds to the drop from `first` to
/// `second`. The terms of a face follow each other, and their weights add up to zero.
struct FluxTerm {
  int first = 0;
  int second = 0;
  int cell = 0;
  double weight = 0;
};

/// What heat, diffusion and modules need of a face.
struct FaceGeometry {
  double heat_conductance = 0;  ///< W/K.
  double diffusive_length = 0;  ///< Porosity times area over distance.
  double pore_area = 0;
};

/// CARFIN: finer cells that take the place of a box of the grid, their hosts.
struct LocalGrid {
  std::string name;
  std::shared_ptr<const Mesh> mesh;
  // Each has an entry for each cell of that mesh.
  std::vector<int> hosts;  ///< Cartesian indices.
  std::vector<int> cells;  ///< Among the case's; -1 for an inactive one.
};

struct Grid {
  std::array<int, 3> dimensions{};
  /// i + nx (j + ny k), ascending. The cells of a local grid have their host's, and so its properties.
  std::vector<int> cartesian_index;
  std::vector<double> pore_volume;  ///< At the rock's reference pressure.
  std::vector<double> depth;        ///< Of the centre.
  std::vector<double> top;          ///< The mean depth of the upper face.
  std::vector<double> bottom;
  std::vector<Face> faces;
  std::vector<FluxTerm> flux_terms;
  std::vector<Face> couplings;  ///< Pairs of cells that only those terms join.
  /// These three are empty unless the case has heat, stored gas, diffusion or a module.
  std::vector<FaceGeometry> face_geometry;
  std::vector<double> bulk_volume;
  std::vector<double> rock_volume;
  std::vector<BoundaryFace> boundary_faces;
  std::vector<LocalGrid> local_grids;
  /// With dual porosity the upper half of the layers is the matrix, and the lower half its fractures.
  bool dual_porosity = false;
  std::vector<double> block_height;  ///< Of each cell's matrix blocks, if gravity drains them; or empty.

  int cell_count() const { return static_cast<int>(pore_volume.size()); }
  /// One number for a cell of any grid: the Cartesian indices, and then those of each local grid. -1 is the
  /// main grid.
  int address(int local_grid, const std::array<int, 3>& position) const;
  /// The local grid of an address, and the index in it.
  std::pair<int, int> locate(int address) const;
  /// Such as "(3, 1, 2)" or "(3, 1, 2) of WEST".
  std::string name_of(int address) const;
  /// The case's cells that have a Cartesian index: none, one, or those of a local grid.
  std::vector<int> cells_at(int index) const;
  /// That of each of the case's cells.
  std::vector<int> addresses() const;
};

/// Each has a value for every cell.
struct Regions {
  std::vector<int> pvt;
  std::vector<int> rock;
  std::vector<int> saturation;
  std::vector<int> imbibition;
  std::vector<int> equilibration;
  std::vector<int> fluid_in_place;  ///< -1 for a cell that lies in none.
  /// The same for the other FIP arrays that SUMMARY uses, by the three letters that follow FIP.
  std::map<std::string, std::vector<int>> other_sets;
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
  /// Item 10: the phase whose composition is given, where an equation of state has a gas-oil contact.
  std::optional<Phase> given_phase;
  bool keeps_pressure = false;  ///< Item 11. Else that contact is at the saturation pressure.
  Curve dissolved_gas;
  Curve bubble_point;
  Curve vaporised_oil;
  Curve dew_point;
  Curve temperature;  ///< Empty where the fluids do not depend on it.

  std::optional<double> temperature_at(double depth) const {
    return temperature.x.empty() ? std::nullopt : std::optional(value_at(temperature, depth));
  }
};

/// THPRES for flow from one equilibration region to another. Both directions are listed.
struct ThresholdPressure {
  int from = 0;
  int to = 0;
  std::optional<double> pressure;  ///< Empty: whatever keeps the initial state at rest.
};

/// What a well or a group has done before a restart, in surface volumes and, last, the reservoir volume.
struct PastTotals {
  std::array<double, phase_count + 1> produced{};
  std::array<double, phase_count + 1> injected{};
  PerPhase<double> observed_produced{};
  PerPhase<double> observed_injected{};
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

  // Only a restart has these.
  std::vector<double> peak_oil;  ///< The greatest saturation so far, as is the next.
  std::vector<double> peak_gas;
  std::map<std::string, PastTotals> well_totals;
  std::map<std::string, PastTotals> group_totals;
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
  /// Where these are empty, its water is that of each cell that it touches, at the start.
  std::optional<double> temperature;
  std::optional<double> salinity;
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
  double molality = 0;  ///< Of NaCl in built-in water; where it varies, the mean at the start.
  std::optional<Composition> composition;
  std::vector<Tracer> tracers;
  std::vector<Module> modules;  ///< By slot.
  Schedule schedule;
  Capacity capacity;
  Reporting reporting;

  /// Whether the water, or the oil that stands for it, is the built-in brine.
  bool has_built_in_brine() const { return storage || (thermal && thermal->built_in_water); }
  /// The phase that aquifers hold.
  Phase brine() const { return phases[water] ? water : oil; }
  /// Where a module's properties begin among those of all.
  int first_property_of(int slot) const {
    int count = 0;
    for (int earlier = 0; earlier < slot; ++earlier) count += modules[earlier].numbers[module_properties];
    return count;
  }
  /// The module whose component flows as a phase of its own, or null.
  const Module* module_with_phase() const {
    return !modules.empty() && modules.front().carrier == no_carrier ? &modules.front() : nullptr;
  }
  /// Empty where it differs between regions, or depends on the composition.
  std::optional<double> surface_density(Phase phase) const;
  /// Wells inject and report solutes: the tracers, and then the component of each module.
  int solute_of_module(int slot) const { return static_cast<int>(tracers.size()) + slot; }
  std::size_t solute_count() const { return tracers.size() + modules.size(); }
};

}  // namespace fluvia::reservoir
