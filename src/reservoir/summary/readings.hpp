#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "reservoir/model/case.hpp"

// What the simulator knows at a report time, in SI units and in the case's order of cells.

namespace fluvia::reservoir {

/// Volumes, or their rates. Production and injection are both positive.
struct Flows {
  PerPhase<double> surface{};
  PerPhase<double> reservoir{};
  double dissolved_gas = 0;  ///< The part of the surface gas that left the reservoir in oil.
  double vaporised_oil = 0;
};

/// A rate at the report time and its integral since the start.
struct Stream {
  Flows rate;
  Flows total;
};

/// A tracer, in its concentration times surface volume, or a module's component, in mass.
struct Solute {
  double produced_rate = 0;
  double produced_total = 0;
  double injected_rate = 0;
  double injected_total = 0;
  double injected_concentration = 0;  ///< Of a well, in a surface volume of the carrier.
};

/// What streams carry beside volumes, at the wellhead. The moles of each component in the surface oil follow
/// the last, and then those in the gas.
enum Tally : int {
  heat_tally,           ///< Above the standard temperature.
  heat_capacity_tally,  ///< The heat that a kelvin more would take.
  warmth_tally,         ///< That times the temperature.
  first_mole_tally,
};

inline std::size_t tally_count(const Case& model) {
  if (model.composition) return first_mole_tally + 2 * model.composition->components.size();
  return model.thermal ? first_mole_tally : 0;
}

/// Gas by its surface volume.
struct GasFlow {
  double rate = 0;
  double total = 0;
};

struct Streams {
  Stream produced;
  Stream injected;
  Stream observed_produced;  ///< From WCONHIST; surface volumes only.
  Stream observed_injected;
  std::vector<Solute> solutes;
  std::vector<Solute> tallies;
  GasFlow lift_gas;
};

struct ConnectionResult {
  int cell = 0;
  bool open = false;
  double pressure = 0;
  PerPhase<double> rate{};  ///< Surface volumes; positive out of the reservoir.
  PerPhase<double> produced{};
  PerPhase<double> injected{};
  std::vector<double> moles;  ///< The rate of each component of an equation of state, while it is open.
};

struct SegmentResult {
  int number = 0;  ///< The deck's.
  double pressure = 0;
  double pressure_drop = 0;  ///< To its outlet.
  PerPhase<double> rate{};   ///< Surface volumes; positive towards the top.
};

/// A well's rates are those while it flows; its totals count its own and its groups' efficiency.
struct WellResult : Streams {
  WellStatus status = WellStatus::shut;
  Control control = Control::bottom_hole_pressure;
  double bottom_hole_pressure = 0;
  double tubing_head_pressure = 0;
  double artificial_lift = 0;
  double bottom_temperature = 0;  ///< 0 without a flow, or without an equation of energy.
  double top_density = 0;         ///< Of the fluid in the well, at its reference depth.
  double efficiency = 1;          ///< Its own times its groups'.
  PerPhase<double> potential{};
  PerPhase<double> productivity_index{};
  std::vector<ConnectionResult> connections;  ///< Every cell that the well ever has.
  std::vector<SegmentResult> segments;
};

/// Group 0 is the field. Rates count the efficiency of all that lies below the group.
struct GroupResult : Streams {
  GasFlow consumed;
  GasFlow imported;
  std::optional<Control> production_control;
  double node_pressure = 0;
  PerPhase<double> production_potential{};
  PerPhase<double> injection_potential{};

  GasFlow sold() const {
    return {
        .rate = produced.rate.surface[gas] - injected.rate.surface[gas] + imported.rate - consumed.rate,
        .total = produced.total.surface[gas] - injected.total.surface[gas] + imported.total - consumed.total};
  }
};

/// The field, or a region of FIPNUM.
struct RegionResult {
  double pressure = 0;  ///< Weighted by hydrocarbon pore volume, or by pore volume where there is none.
  double pore_volume_pressure = 0;  ///< Weighted by pore volume.
  double pore_volume = 0;           ///< At the present pressure.
  PerPhase<double> phase_volume{};  ///< In the reservoir.
  PerPhase<double> free{};          ///< Surface volumes, each in its own phase.
  double dissolved_gas = 0;
  double vaporised_oil = 0;
  double immobile_gas = 0;  ///< The part of the free gas that has no relative permeability.
  double residual_gas = 0;  ///< The part of the free gas that lies below its residual saturation.
  double gas_density = 0;   ///< At the surface.
};

/// Surface volumes between the two regions of a pair: from the first to the second, and back.
struct RegionFlow {
  std::array<PerPhase<double>, 2> rate{};
  std::array<PerPhase<double>, 2> total{};
};

struct AquiferResult {
  int id = 0;
  double rate = 0;  ///< Surface water into the reservoir.
  double total = 0;
  double pressure = 0;
};

// clang-format off
enum class CellField : int {
  pressure, water_pressure, gas_pressure, water_saturation, oil_saturation, gas_saturation, dissolved_gas,
  vaporised_oil, water_relative_permeability, oil_relative_permeability, gas_relative_permeability,
  water_density, oil_density, gas_density, water_viscosity, oil_viscosity, gas_viscosity,
  water_shrinkage, oil_shrinkage, gas_shrinkage,  // 1 / B
  pore_volume, temperature, peak_oil, peak_gas, dissolved_gas_limit,
  of_first_module,  // Its concentration; those of the other slots follow.
};
// clang-format on

inline CellField field_of_module(int slot) {
  return CellField{static_cast<int>(CellField::of_first_module) + slot};
}
/// `index` counts the properties of all modules.
inline CellField field_of_module_property(int index) { return field_of_module(max_modules + index); }

struct Readings {
  int step = 0;          ///< Report steps finished; 0 is the initial state.
  int current_step = 0;  ///< The report step, from 0, in which the last time step lay.
  double time = 0;
  std::shared_ptr<const FieldState> in_force;  ///< What held in the last time step.
  std::vector<WellResult> wells;
  std::vector<GroupResult> groups;
  RegionResult field;
  RegionResult initial_field;
  double oil_produced_before = 0;  ///< Net of injection, up to a restart.
  std::vector<RegionResult> regions;
  std::vector<RegionResult> initial_regions;
  std::map<std::string, std::vector<RegionResult>> other_regions;  ///< As in `Regions::other_sets`.
  std::vector<RegionFlow> region_flows;                            ///< For each of `Reporting::region_pairs`.
  QuantityValues quantities;
  std::vector<AquiferResult> analytic_aquifers;
  std::vector<AquiferResult> numerical_aquifers;

  double step_length = 0;
  long long time_steps = 0;
  long long newton_iterations = 0;
  long long linear_iterations = 0;
  double wall_seconds = 0;

  /// Fetches a field from the device, for the given cells or, with none given, for all.
  std::function<std::vector<double>(CellField, std::span<const int> cells)> cell_values;
  std::function<std::vector<double>(int tracer)> tracer_values;
  /// For each component of an equation of state but the last.
  std::function<std::vector<double>(int component)> overall_fractions;
};

}  // namespace fluvia::reservoir
