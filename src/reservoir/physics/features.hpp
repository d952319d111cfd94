#pragma once

#include "kernel/view.hpp"
#include "reservoir/physics/end_points.hpp"
#include "reservoir/physics/phases.hpp"

namespace fluvia::reservoir {

inline constexpr int max_components = 16;
inline constexpr int max_hydrocarbons = max_components - 1;

/// The pressure unknown counts in this many pascals, which keeps a block's columns of like size.
inline constexpr double pressure_unit = 1e7;

/// The amount that a joule counts as: a kelvin in a cubic metre of water is a hundredth.
inline constexpr double energy_scale = 2.5e-9;

enum CurveSet : int { drainage, imbibition };

/// How many modules a model may have at once. Each takes room in the arguments of kernels.
inline constexpr int max_modules = 2;

/// In place of the phase that carries a module's component, if that is a phase of its own beside the gas.
/// Such a module has the first slot, and its unknown is its saturation, which a `Cell` counts into that of
/// gas.
inline constexpr int no_carrier = -1;

/// The first of the properties of such a module. Its content is its amount in a volume of it.
enum AddedPhaseProperty : int { added_density, added_mobility, added_content, added_phase_property_count };

/// Where a module keeps numbers of its own.
enum ModuleRoom : int {
  module_properties,  ///< In a `Cell`.
  module_memory,      ///< From one step to the next.
  module_flow,        ///< For the fluxes through a cell's faces.
  module_sandface,    ///< For the connections of wells.
  module_room_count
};
using ModuleNumbers = Array<int, module_room_count>;

/// What is fixed for a run. Kernels get it from their `Spec` as a constant, so that every test of it
/// folds away; the host calls the same physics with a variable.
struct Features {
  Array<bool, phase_count> phases;
  bool dissolved_gas;
  bool vaporised_oil;
  bool slightly_compressible_oil;
  bool single_pvt_region;
  bool single_rock_region;
  bool single_saturation_region;
  bool rock_table;
  bool irreversible_compaction;
  bool water_compaction;  ///< ROCK2D.
  bool overburden;
  bool gravity_drainage;
  bool limited_ratios;     ///< DRSDT or DRVDT.
  bool regional_limits;    ///< Those differ by PVT region, or follow convection.
  bool convection;         ///< DRSDTCON.
  bool hindered_transfer;  ///< VAPPARS.
  bool water_capillarity;
  bool gas_capillarity;
  ThreePhaseOil three_phase_oil;
  bool three_point_scaling;
  /// For each `CurveSet` and end point, its plane among the cells' end points, or -1 for the table's own.
  Array<Array<int, end_point_count>, 2> end_point_planes;
  /// 3 if relative permeabilities differ by axis, and 6 if by its sense too. Each such side of a cell has a
  /// plane of its saturation regions and then its own planes of end points, `side_stride` after those before.
  int flow_sides;
  int side_stride;
  bool permeability_hysteresis;
  bool capillary_hysteresis;
  bool killough;
  bool wetting_imbibition;  ///< Wetting phases follow their imbibition curves.
  bool thresholds;
  bool multipoint;  ///< Fluxes depend on more than two cells.
  bool segments;
  bool flow_devices;
  bool tubing;
  bool thermal;
  bool tabulated_water;  ///< Water takes its properties from the `StorageTables`, although no gas is stored.
  bool storage;          ///< The solvent is brine, and the gas is CO2 or hydrogen.
  bool diffusion;
  bool dispersion;
  int module_count;
  Array<ModuleNumbers, max_modules> module_numbers;
  Array<int, max_modules> module_carriers;
  bool wears_walls;  ///< The last module has a `Module::wear`.
  bool k_values;     ///< Tables give the equilibrium of the hydrocarbons.
  int hydrocarbons;  ///< The components of an equation of state; 0 for black oil.

  FLUVIA_FN constexpr bool has(int phase) const { return phases[phase]; }
  FLUVIA_FN constexpr int phase_total() const { return has(water) + has(oil) + has(gas); }
  /// The components of the fluids come first. Those of modules and energy follow, as equations and as
  /// unknowns.
  FLUVIA_FN constexpr int fluids() const {
    return hydrocarbons > 0 ? has(water) + hydrocarbons : phase_total();
  }
  FLUVIA_FN constexpr int module_component(int slot) const { return fluids() + slot; }
  FLUVIA_FN constexpr bool has_added_phase() const {
    return module_count > 0 && module_carriers[0] == no_carrier;
  }
  /// The components that take room in the pores come first.
  FLUVIA_FN constexpr int voluminous_components() const { return fluids() + has_added_phase(); }
  FLUVIA_FN constexpr int energy_component() const { return fluids() + module_count; }
  FLUVIA_FN constexpr int components() const { return fluids() + module_count + thermal; }
  /// How many numbers the modules before a slot keep there, and how many all do.
  FLUVIA_FN constexpr int numbers_before(int slot, ModuleRoom room) const {
    int count = 0;
    for (int earlier = 0; earlier < slot; ++earlier) count += module_numbers[earlier][room];
    return count;
  }
  FLUVIA_FN constexpr int numbers_in(ModuleRoom room) const { return numbers_before(module_count, room); }

  /// The equation of an active phase's component.
  FLUVIA_FN constexpr int component(int phase) const {
    return (phase > water && has(water)) + (phase > oil && has(oil));
  }
  /// The liquid that may dissolve gas, and vaporise into it. "Oil" in `vaporised_oil` stands for this.
  FLUVIA_FN constexpr Phase solvent() const { return storage && has(water) ? water : oil; }
  /// The phase that aquifers hold. Its component is the first.
  FLUVIA_FN constexpr Phase brine() const { return has(water) ? water : oil; }
  /// The numbers that the flash differentiates by: pressure, mole fractions and perhaps temperature.
  FLUVIA_FN constexpr int flash_variables() const { return hydrocarbons + thermal; }
  /// Whether the last of the fluids' unknowns is the saturation of gas, or a ratio in its place.
  FLUVIA_FN constexpr bool has_gas_unknown() const { return has(solvent()) && has(gas); }
  /// Whether the second unknown is the saturation of water.
  FLUVIA_FN constexpr bool has_water_unknown() const { return has(water) && reference_phase() != water; }
  /// The phase whose saturation fills what the unknowns leave.
  FLUVIA_FN constexpr Phase reference_phase() const {
    if (has(solvent())) return solvent();
    return has(gas) ? gas : water;
  }

  FLUVIA_FN constexpr bool carries(int phase, int c) const {
    // A variable index would keep these features, and with them a whole cell, in a GPU thread's memory.
    static_assert(max_modules == 2);
    const int carrier = c == fluids() ? module_carriers[0] : module_carriers[1];
    if (c >= fluids()) return has(phase) && (c == energy_component() || phase == carrier);
    if (hydrocarbons > 0 && phase != water) return c >= has(water);
    return has(phase) &&
           (c == component(phase) || (phase == solvent() && dissolved_gas && c == component(gas)) ||
            (phase == gas && vaporised_oil && c == component(solvent())));
  }
  /// Whether a phase's pressure differs from the first unknown, which is that of the reference phase. Where
  /// gas is stored it is the gas's, since the brine's falls without bound as the rock dries.
  FLUVIA_FN constexpr bool capillary(int phase) const {
    return phase == water ? water_capillarity : phase == (storage ? oil : gas) && gas_capillarity;
  }
  FLUVIA_FN constexpr bool scales_end_points() const {
    for (int point = 0; point < end_point_count; ++point) {
      if (end_point_planes[drainage][point] >= 0 || end_point_planes[imbibition][point] >= 0) return true;
    }
    return false;
  }
  FLUVIA_FN constexpr bool hysteresis() const { return permeability_hysteresis || capillary_hysteresis; }
  FLUVIA_FN constexpr bool rock_remembers() const { return irreversible_compaction || water_compaction; }
  /// Whether properties depend on earlier steps.
  FLUVIA_FN constexpr bool remembers() const {
    return hysteresis() || limited_ratios || hindered_transfer || rock_remembers() ||
           numbers_in(module_memory) > 0;
  }
};

/// Stands in for a kernel's `Spec` where the features are a variable. Physics that takes either asks
/// `spec.features()`, which for a `Spec` folds before anything is inlined, and so halves the time to compile.
struct VariableSpec {
  Features given;

  FLUVIA_FN VariableSpec(const Features& features) : given(features) {}
  FLUVIA_FN const Features& features() const { return given; }
};

}  // namespace fluvia::reservoir
