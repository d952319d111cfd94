#pragma once

#include <array>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "base/units.hpp"
#include "fluvia/error.hpp"
#include "reservoir/model/properties.hpp"
#include "reservoir/model/user_quantities.hpp"
#include "reservoir/physics/flow_device.hpp"

namespace fluvia::reservoir {

inline constexpr double unlimited = std::numeric_limits<double>::infinity();

/// A limit for each `Control`; rates are positive. Empty where there is none.
using Limits = std::array<std::optional<double>, control_count>;

/// A deck cannot say `unlimited`, and gives this or more.
inline constexpr double no_limit_in_deck = 1e20;

/// Among a well's `BoundTargets`, the artificial lift follows the `Control`s.
inline constexpr int bound_lift = control_count;

/// The deck's name of each `Control`.
inline const std::vector<std::string> control_names{"WRAT", "ORAT", "GRAT", "LRAT",
                                                    "RESV", "BHP",  "THP",  "GRUP"};

/// The limit on the bottom-hole pressure of a well that has been given none.
inline double default_pressure_limit(bool producer) {
  return producer ? units::atmosphere : 1e5 * units::psi;
}

/// The control on the surface rate of a phase.
inline Control rate_control(Phase phase) { return static_cast<Control>(phase); }

/// The size in SI of the deck's unit for a control.
inline double unit_of(const units::System& unit, Control control) {
  if (control == gas_rate) return unit.gas_rate();
  if (control == reservoir_rate) return unit.reservoir_rate();
  return control >= bottom_hole_pressure ? unit.pressure : unit.liquid_rate();
}

struct Connection {
  int cell = 0;       ///< Active; connections to inactive cells are left out.
  double factor = 0;  ///< The well index in m³, with WPIMULT applied.
  double depth = 0;
  bool open = true;
  double shear_area = 0;  ///< Of the cylinder at which the water's speed counts.
  double wall_area = 0;
  int segment = 0;
  int saturation_region = -1;     ///< -1: the cell's.
  int completion = 0;             ///< Connections that a workover shuts together share a number.
  std::array<int, 3> position{};  ///< In the well's grid.
  int axis = 2;                   ///< Along which the well runs.
  double radius = 0;
};

/// A piece of a multisegment well, between its node and the node of its outlet.
struct Segment {
  int outlet = -1;  ///< Always an earlier segment; -1 for the top one.
  int number = 1;   ///< The deck's.
  double depth = 0;
  double length = 0;
  double diameter = 0;
  double roughness = 0;
  double area = 0;
  double volume = 0;
  FlowDevice device;
};

enum class Workover { none, connection, connection_and_below, well };

/// WECON and GECON. A zero limit is no limit.
struct EconomicLimits {
  double min_oil_rate = 0;
  double min_gas_rate = 0;
  double min_liquid_rate = 0;
  double max_water_cut = 0;
  double max_gas_oil_ratio = 0;
  double max_water_gas_ratio = 0;
  Workover workover = Workover::none;
  bool end_run = false;
  bool on_potentials = false;
};

/// WTEST.
struct WellTest {
  double interval = 0;
  bool physical = false;
  bool economic = false;
  bool group = false;
  bool connections = false;
  int attempts = 0;  ///< 0: no limit.
};

/// WECONINJ.
struct InjectionLimit {
  double min_rate = 0;  ///< In the deck's unit, since its phase is the well's.
  bool on_potential = false;
};

/// WLIFTOPT.
struct LiftGasRules {
  bool is_optimised = true;
  std::optional<double> greatest;  ///< Empty: the end of its VFP table, or if not optimised its given lift.
  double least = 0;                ///< Negative: enough to make the well flow.
  double weight = 1;               ///< Of its gain in oil, against that of other wells.
  double gas_weight = 0;           ///< Its gain in produced gas counts as this much lift gas.
};

/// WHEATLOS: conduction between a well and the rock above the reservoir.
struct HeatLoss {
  double surface_temperature =
      0;  ///< Of the rock, whose temperature rises in a straight line down to the well's first cell.
  double conductivity = 0;
  double heat_capacity = 0;  ///< By volume.
  double radius = 0;
  double transfer_coefficient = unlimited;  ///< From the fluid to the rock, W/(m² K).
  std::optional<double> length;             ///< Empty: the well's reference depth.
};

enum class WellStatus { open, stopped, shut };

/// A well as commands have defined it so far.
struct Well {
  int group = 0;
  std::array<int, 2> head{};  ///< Its column.
  WellStatus status = WellStatus::shut;
  WellStatus status_when_closed = WellStatus::shut;  ///< WELSPECS item 9.
  bool producer = true;
  Phase phase = oil;  ///< What an injector injects, or a producer's preferred phase.
  bool crossflow = true;
  bool regional_voidage = false;  ///< It asks for reservoir volumes at the conditions of a region.
  double reference_depth = 0;
  int local_grid = -1;                  ///< That in which its head and its connections lie; -1 for none.
  std::vector<Connection> connections;  ///< From the heel to the toe (COMPORD).
  std::vector<Segment> segments;        ///< Empty for a standard well.
  bool friction = true;
  bool acceleration = true;

  Control control = bottom_hole_pressure;  ///< Where it starts. An injector's RATE is its phase's rate.
  Limits limits;                           ///< The bottom-hole pressure always has one.
  /// Under WCONHIST or WCONINJH. `limits` then hold the target and the pressure limit alone; a
  /// producer's `reservoir_rate` target, if empty, is for the simulator to take from `observed_rates`.
  bool history = false;
  PerPhase<double> observed_rates{};
  double observed_bottom_hole_pressure = 0;
  double observed_tubing_head_pressure = 0;
  int vfp_table = 0;  ///< 0: none.
  double artificial_lift = 0;
  BoundTargets bound;  ///< By `Control`, and `bound_lift`.
  std::optional<LiftGasRules> lift_gas;
  double efficiency = 1;
  bool efficiency_in_network = true;
  /// WPITAB: a factor on all connections, along the highest water cut that the well has reached; or empty.
  Curve index_multiplier;

  std::optional<double> injection_temperature;  ///< Empty: 60 °F.
  std::map<int, double> concentrations;         ///< Of the solutes that it injects, by their numbers.
  std::map<int, int> recycled_groups;           ///< Those whose produced concentrations it injects instead.
  std::optional<HeatLoss> heat_loss;
  std::map<std::string, int> module_tables;
  std::vector<double> stream;  ///< The mole fractions that a compositional model injects.

  bool available_to_group = true;  ///< WGRUPCON. Wells under history control never are.
  std::optional<double> guide_rate;
  Control guide_rate_kind = oil_rate;
  double guide_rate_scale = 1;
  EconomicLimits economic;
  InjectionLimit injection_limit;
  std::optional<WellTest> test;
};

/// GCONPROD.
struct GroupProduction {
  std::optional<Control> control;  ///< Empty for NONE, `group_share` for FLD.
  Limits limits;
  BoundTargets bound;  ///< By `Control`.
  /// What exceeding a limit other than `control`'s leads to: a cut in rate, or else `workover`.
  bool cut_rate = false;
  Workover workover = Workover::none;
  bool responds_to_parent = true;
  std::optional<double> guide_rate;
  Control guide_rate_kind = oil_rate;
  bool guide_rate_from_formula = false;  ///< FORM.
};

/// GCONINJE for one phase. All given limits hold together.
struct GroupInjection {
  bool active = false;  ///< False for NONE and FLD with no limit.
  std::optional<double> surface_rate;
  std::optional<double> reservoir_rate;
  std::optional<double> reinjection_fraction;
  std::optional<double> voidage_fraction;
  BoundTargets bound;          ///< By their places in `injection_targets`.
  int reinjection_group = -1;  ///< -1: the group itself.
  int voidage_group = -1;
  bool responds_to_parent = true;
  std::optional<double> guide_rate;
};

inline constexpr std::array injection_targets{&GroupInjection::surface_rate, &GroupInjection::reservoir_rate,
                                              &GroupInjection::reinjection_fraction,
                                              &GroupInjection::voidage_fraction};

/// GLIFTOPT.
struct LiftGasLimits {
  double supply = unlimited;
  double total_gas = unlimited;  ///< Lift gas and produced gas together.
};

/// GCONSUMP: the gas that a group itself burns and buys, apart from its subgroups.
struct GasUse {
  double consumed_rate = 0;
  double consumed_share = 0;  ///< Of the group's production.
  double imported_rate = 0;
};

/// GCONSALE. A group sells the gas that it produces and imports, and neither consumes nor injects.
struct GasSales {
  double target = 0;  ///< It injects what it has beyond this.
  double greatest = unlimited;
  double least = -unlimited;  ///< Its limit on gas production gives way to this.
  /// What sales above `greatest` lead to.
  bool cut_rate = false;
  Workover workover = Workover::none;
  bool end_run = false;
};

struct Group {
  int parent = -1;  ///< Group 0 is FIELD, the root.
  double efficiency = 1;
  bool efficiency_in_network = true;
  LiftGasLimits lift_gas;
  GroupProduction production;
  PerPhase<GroupInjection> injection;
  GasUse gas_use;
  std::optional<GasSales> gas_sales;
  EconomicLimits economic;
};

/// GUIDERAT: potential^a / (b + c r1^d + e r2^f). The coefficients apply to values in the deck's units.
struct GuideRateFormula {
  double interval = 0;
  Control kind = oil_rate;
  std::array<double, 6> coefficients{};
  bool may_increase = true;
  double damping = 1;
};

/// VFPPROD or VFPINJ. An injection table has one point on each of the last three axes.
struct VfpTable {
  enum class WaterRatio { water_oil, water_cut, water_gas };
  enum class GasRatio { gas_oil, gas_liquid, oil_gas };

  double datum_depth = 0;
  Control flow_kind = oil_rate;
  WaterRatio water_kind = WaterRatio::water_cut;
  GasRatio gas_kind = GasRatio::gas_oil;
  bool lift_is_gas = true;  ///< Whether the artificial lift is a rate of gas, in the deck's unit.
  std::vector<double> flow;
  std::vector<double> tubing_head_pressure;
  std::vector<double> water_ratio;
  std::vector<double> gas_ratio;
  std::vector<double> artificial_lift;
  std::vector<double> bottom_hole_pressure;  ///< The axes in the order above; flow varies fastest.
};

/// A node of the production network, with the pipe that leads from it towards the terminal.
struct NetworkNode {
  /// What the lift gas of the wells at the node does in the pipes.
  enum class LiftGas { nothing, adds_to_flow, lifts };

  std::optional<double> fixed_pressure;
  bool has_pipe = false;
  std::string outlet;  ///< The node at the pipe's end. Empty: the parent of the node's group.
  int vfp_table = 0;   ///< 0: the pipe loses no pressure.
  double artificial_lift = 0;
  LiftGas lift_gas = LiftGas::nothing;
  Location where;

  bool operator==(const NetworkNode& other) const {
    return std::tie(fixed_pressure, has_pipe, outlet, vfp_table, artificial_lift, lift_gas) ==
           std::tie(other.fixed_pressure, other.has_pipe, other.outlet, other.vfp_table,
                    other.artificial_lift, other.lift_gas);
  }
};

/// LIFTOPT.
struct LiftOptimisation {
  double increment = 0;       ///< Of lift gas; 0 turns the optimisation off.
  double least_gradient = 0;  ///< The oil that a volume of lift gas must bring.
  double interval = 0;
};

/// A factor on the transmissibility between two active cells.
struct ScaledFace {
  int first = 0;
  int second = 0;
  double factor = 1;
};

/// WPAVE.
struct PressureAveraging {
  double inner_weight = 0.5;  ///< Of a connected cell against its neighbours; negative for pore volumes.
  double factor_weight = 1;   ///< Of the mean by connection factors against that by pore volumes.
  bool corrects_depth = true;
  bool only_open = true;
};

/// TUNING and NEXTSTEP.
struct Tuning {
  std::optional<double> next_step;           ///< The longest first step after the last report time.
  std::optional<double> step_after_reports;  ///< That of all later ones.
  double max_step = unlimited;
  double step_after_well_change = unlimited;
  std::optional<double> max_growth;
  std::optional<double> growth_after_cut;
  std::optional<double> cut_factor;
  std::optional<int> max_newton_iterations;
};

/// SOURCE.
struct MassSource {
  double rate = 0;  ///< kg/s.
  double heat_rate = 0;
  std::optional<double> temperature;
};

/// BCPROP. What is not given is the cell's at the start.
struct BoundaryCondition {
  enum Kind { closed, rate, free, dirichlet, thermal };

  Kind kind = closed;
  Phase phase = water;
  double mass_flux = 0;  ///< Outwards, in kg/(s m²).
  std::optional<double> pressure;
  std::optional<double> temperature;
};

/// How fast gas may dissolve and oil may vaporise.
struct TransferRules {
  double max_dissolution_rate = unlimited;  ///< DRSDT, per second.
  bool limit_only_with_free_gas = false;
  double max_vaporisation_rate = unlimited;  ///< DRVDT.
  double vaporisation_exponent = 0;          ///< VAPPARS item 1.
  double dissolution_exponent = 0;           ///< VAPPARS item 2.
  /// DRSDTR, DRVDTR and DRSDTCON, for each PVT region. Each is empty, or replaces the rate above.
  std::vector<double> regional_dissolution_rates;
  std::vector<double> regional_vaporisation_rates;
  std::vector<double> convection_factors;
};

struct WellDefinition;

/// What the commands up to one moment have made of the field. Only `Timeline` makes a new one, in which a
/// well or a group that no command has named keeps its pointer.
struct FieldState {
  std::vector<std::shared_ptr<const Well>> wells;  ///< One for each name; null until it is defined.
  std::vector<std::shared_ptr<const Group>> groups;
  std::map<int, std::shared_ptr<const VfpTable>> production_tables;
  std::map<int, std::shared_ptr<const VfpTable>> injection_tables;
  std::optional<GuideRateFormula> guide_rate_formula;
  int group_iterations = 12;  ///< NUPCOL.
  TransferRules transfer;
  Tuning tuning;
  std::map<std::pair<int, Phase>, MassSource> sources;  ///< By cell and component.
  std::map<int, BoundaryCondition> boundaries;
  std::map<std::string, NetworkNode> network;
  LiftOptimisation lift_optimisation;
  PressureAveraging averaging;
  std::vector<std::shared_ptr<const std::vector<ScaledFace>>> face_scalings;  ///< All of them hold.
  std::vector<UserQuantity> quantities;  ///< In the order of their first mention, and of their evaluation.
  std::vector<Action> actions;
  bool ends_run = false;  ///< At the next report time.

  // Only later commands read the rest.
  std::vector<std::shared_ptr<const WellDefinition>> definitions;  ///< What each of `wells` follows from.
  std::map<std::string, std::vector<int>> well_lists;
  std::map<std::string, std::vector<double>> streams;  ///< WELLSTRE.
  std::vector<Curve> index_tables;                     ///< PIMULTAB.
  std::optional<Control> history_control;              ///< WHISTCTL.
};

}  // namespace fluvia::reservoir
