#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fluvia/error.hpp"
#include "reservoir/model/field_state.hpp"

// All that a deck or a program can ask of the field. Values are in SI units unless a comment says otherwise,
// and positions count from 0. A member `wells` is a name, a pattern or a list, and `groups` a name or a
// pattern: which they stand for is decided as the command is applied.

namespace fluvia::reservoir {

enum class ConnectionOrder { track, depth, input };

/// A device as it is fitted into a segment.
struct Fitting {
  /// What share of the segment's flow passes one device: `length` over that of the segment's outlet, the
  /// number `length` itself, or `length` over that of the segment's connections.
  enum class Scaling { by_outlet, given, by_connections };

  FlowDevice device;
  Scaling scaling = Scaling::given;
  double length = 1;
  /// The pipe whose friction adds to the device's loss. What is empty is the segment's own.
  std::optional<double> pipe_length;
  std::optional<double> diameter;
  std::optional<double> roughness;
  std::optional<double> area;
};

/// A segment with its place in the well's tree.
struct PlacedSegment : Segment {
  int branch = 1;
  double distance = 0;  ///< From the well's zero point to the segment's node.
  std::optional<Fitting> fitting;
};

/// Picks connections. What is empty picks any.
struct ConnectionChoice {
  std::array<std::optional<int>, 2> column;
  std::optional<int> first_layer;
  std::optional<int> last_layer;
  std::optional<int> first_completion;
  std::optional<int> last_completion;
};

// Wells and their connections.

/// Defines a well, or changes one. Its group is defined too, if need be.
struct DefineWell {
  std::string name;
  std::string group;
  std::array<std::optional<int>, 2> head;  ///< A well that exists keeps what is empty.
  std::optional<double> reference_depth;   ///< Empty: that of its first connection.
  Phase preferred_phase = oil;
  WellStatus status_when_closed = WellStatus::shut;
  bool crossflow = true;
  bool regional_voidage = false;
  int local_grid = -1;
};

/// Makes or replaces the connections in a range of layers.
struct Connect {
  std::string wells;
  std::array<std::optional<int>, 2> column;  ///< Empty: the well's head.
  int first_layer = 0;
  int last_layer = 0;
  bool open = true;
  int saturation_region = -1;  ///< -1: the cell's.
  int axis = 2;                ///< Along which the well runs.
  double radius = 0;
  double skin = 0;
  /// Each of these three follows from the cell unless it is positive.
  double factor = 0;
  double flow_capacity = 0;
  double equivalent_radius = 0;
  /// If any is positive, the well runs this far along each axis of the cell, in place of `axis`.
  std::array<double, 3> lengths{};
  int local_grid = -1;  ///< It must be the well's.
  int completion = 0;   ///< 0: one of its own.
};

struct SetWellStatus {
  std::string wells;
  WellStatus status = WellStatus::open;
};

struct SetConnectionStatus {
  std::string wells;
  ConnectionChoice connections;
  bool open = true;
};

struct ScaleWellIndex {
  std::string wells;
  /// Empty for the whole well. Of such commands that act together, only the last holds.
  std::optional<ConnectionChoice> connections;
  double factor = 1;
};

/// Scales all connections, so that the well has this index for its own phase at that moment.
struct SetProductivity {
  std::string wells;
  double index = 0;  ///< In the deck's unit.
};

struct DefineIndexTables {
  std::vector<Curve> tables;
};

struct SetIndexTable {
  std::string wells;
  int table = 0;  ///< From 1; 0 for none.
};

struct SetCompletion {
  std::string wells;
  ConnectionChoice connections;
  int completion = 0;
};

struct SetConnectionOrder {
  std::string wells;
  ConnectionOrder order = ConnectionOrder::track;
};

struct EditWellList {
  enum Edit { create, add, remove, move };

  std::string list;
  Edit edit = create;
  std::vector<std::string> wells;
};

struct DefineSegments {
  std::string well;
  std::vector<PlacedSegment> segments;  ///< Each after its outlet.
  bool friction = true;
  bool acceleration = true;
};

/// Gives a connection its place along a multisegment well.
struct AttachConnection {
  std::string well;
  int cell = 0;  ///< Cartesian.
  int branch = 1;
  double distance = 0;
  double length = 0;
  int segment = 0;   ///< The deck's number; 0 for the nearest of the branch.
  double depth = 0;  ///< 0: that of the well at `distance`. Negative: the cell's.
};

/// Puts a device into each of a range of segments, in place of any before it.
struct FitDevice {
  std::string wells;
  int first_segment = 0;
  int last_segment = 0;
  Fitting fitting;
};

// The control of wells.

/// Replaces all limits of a well.
struct SetControl {
  std::string wells;
  std::optional<Phase> injected;  ///< Empty for a producer.
  WellStatus status = WellStatus::open;
  std::optional<Control> control;  ///< A well that does not flow needs none.
  Limits limits;
  int vfp_table = 0;
  std::optional<double> artificial_lift;  ///< In the unit of the VFP table, here and below.
  BoundTargets bound;
};

/// Holds a well to what was observed.
struct SetHistory {
  std::string wells;
  std::optional<Phase> injected;  ///< Empty for a producer.
  WellStatus status = WellStatus::open;
  std::optional<Control> control;  ///< Not needed by a well that does not flow, or under `SetHistoryControl`.
  PerPhase<double> rates{};
  double bottom_hole_pressure = 0;
  double tubing_head_pressure = 0;
  std::optional<int> vfp_table;  ///< The well keeps this and the next if they are empty.
  std::optional<double> artificial_lift;
};

/// Overrides the control of producers in later `SetHistory` commands.
struct SetHistoryControl {
  std::optional<Control> control;
};

/// Changes one limit, and leaves the others.
struct SetLimit {
  std::string wells;
  Control control = oil_rate;
  std::optional<double> value;  ///< Empty lifts the limit.
  bool takes_control = false;
  BoundTargets bound;
};

struct ScaleTarget {
  std::string wells;
  Control control = oil_rate;
  double factor = 1;
};

struct SetLiftTable {
  std::string wells;
  int table = 0;
};

struct SetArtificialLift {
  std::string wells;
  double value = 0;
  bool is_factor = false;
};

struct SetGuideRate {
  std::string wells;
  double value = 0;  ///< In the deck's unit, since its kind is the well's.
  bool is_factor = false;
};

struct SetGroupMembership {
  std::string wells;
  bool available = true;
  std::optional<double> guide_rate;        ///< In the deck's unit.
  std::optional<Control> guide_rate_kind;  ///< Empty: the rate of the well's own phase.
  double guide_rate_scale = 1;
};

struct SetWellEfficiency {
  std::string wells;
  double efficiency = 1;
  bool in_network = true;
};

struct SetInjectionLimit {
  std::string wells;
  InjectionLimit limit;
};

struct SetWellEconomics {
  std::string wells;
  EconomicLimits limits;
};

struct SetWellTest {
  std::string wells;
  std::optional<WellTest> test;
};

// What enters the reservoir.

struct SetInjectionTemperature {
  std::string wells;
  std::optional<double> temperature;
};

struct SetConcentration {
  std::string wells;
  int solute = 0;
  double concentration = 0;
  std::string recycled_group;  ///< If there is one, the wells inject what it has just produced instead.
};

struct SetHeatLoss {
  std::string wells;
  HeatLoss loss;
};

/// Numbers of tables that a module knows by these names.
struct SetWellTables {
  std::string wells;
  std::map<std::string, int> tables;
};

struct DefineStream {
  std::string name;
  std::vector<double> mole_fractions;
};

struct SetStream {
  std::string wells;
  std::string stream;
};

struct SetSource {
  int cell = 0;  ///< Cartesian.
  Phase component = water;
  MassSource source;
};

struct SetBoundary {
  int faces = 0;  ///< Their number in BCCON.
  BoundaryCondition condition;
};

// Groups.

/// Defines both groups, if need be.
struct SetParent {
  std::string child;
  std::string parent;
};

struct SetGroupProduction {
  std::string groups;
  GroupProduction production;
};

struct SetGroupInjection {
  std::string groups;
  Phase phase = water;
  GroupInjection injection;
  std::optional<std::string> reinjection_group;  ///< Empty, as is the next, for each group itself.
  std::optional<std::string> voidage_group;
};

struct SetGasUse {
  std::string groups;
  GasUse use;
};

struct SetGasSales {
  std::string groups;
  std::optional<GasSales> sales;  ///< Empty: they are no longer controlled.
};

struct SetGroupEfficiency {
  std::string groups;
  double efficiency = 1;
  bool in_network = true;
};

struct SetGroupEconomics {
  std::string groups;
  EconomicLimits limits;
};

struct SetGuideRateFormula {
  std::optional<GuideRateFormula> formula;
};

struct SetGroupIterations {
  int iterations = 0;
};

// The network and lift gas.

/// GRUPNET: makes each group a node.
struct SetGroupNode {
  std::string groups;
  NetworkNode node;
};

/// Defines both nodes, if need be.
struct SetPipe {
  std::string node;
  std::string outlet;
  std::optional<int> vfp_table;  ///< Empty removes the pipe.
  double artificial_lift = 0;
};

struct SetNode {
  std::string node;
  std::optional<double> fixed_pressure;
  bool adds_lift_gas = false;
};

struct SetLiftOptimisation {
  LiftOptimisation rules;
};

struct SetWellLiftGas {
  std::string wells;
  LiftGasRules rules;
};

struct SetGroupLiftGas {
  std::string groups;
  LiftGasLimits limits;
};

// Users' quantities and actions.

/// It ends the quantity's formula.
struct AssignQuantity {
  std::string name;
  std::string owners;  ///< Wells or groups; empty for all.
  double value = 0;
};

struct DefineQuantity {
  std::string name;
  std::shared_ptr<const Term> formula;
};

struct SetQuantityUpdates {
  enum Mode { on, off, once };

  std::string name;
  Mode mode = on;
};

struct SetQuantityUnit {
  std::string name;
  std::string unit;
};

/// It replaces any action of its name.
struct DefineAction {
  std::shared_ptr<const ActionDefinition> action;
};

/// Applies an action's commands, in which the name ? stands for `wells`.
struct RunAction {
  int action = 0;  ///< Its place in the `FieldState`.
  std::vector<int> wells;
  double time = 0;
};

struct EndRun {};

// The whole field.

struct ScaleFaces {
  std::shared_ptr<const std::vector<ScaledFace>> faces;
};

struct SetPressureAveraging {
  PressureAveraging averaging;
};

struct DefineLiftTable {
  bool for_producers = true;
  int number = 1;
  std::shared_ptr<const VfpTable> table;
};

/// This and the next replace the exponents of `HinderTransfer`, as that replaces both of them.
struct LimitDissolution {
  double rate = unlimited;
  bool only_with_free_gas = false;
  std::vector<double> regional_rates;  ///< As in `TransferRules`, here and below.
  std::vector<double> convection_factors;
};

struct LimitVaporisation {
  double rate = unlimited;
  std::vector<double> regional_rates;
};

struct HinderTransfer {
  double vaporisation_exponent = 0;
  double dissolution_exponent = 0;
};

/// What is empty stays as it is.
struct SetTuning {
  std::optional<double> next_step;
  std::optional<double> max_step;
  std::optional<double> step_after_well_change;
  std::optional<double> max_growth;
  std::optional<double> growth_after_cut;
  std::optional<double> cut_factor;
  std::optional<int> max_newton_iterations;
};

struct SetNextStep {
  double step = 0;
  bool after_all_reports = false;
};

using Command =
    std::variant<DefineWell, Connect, SetWellStatus, SetConnectionStatus, ScaleWellIndex, DefineIndexTables,
                 SetIndexTable, SetCompletion, SetConnectionOrder, EditWellList, DefineSegments,
                 AttachConnection, FitDevice, SetControl, SetHistory, SetHistoryControl, SetLimit,
                 ScaleTarget, SetLiftTable, SetArtificialLift, SetGuideRate, SetGroupMembership,
                 SetWellEfficiency, SetWellEconomics, SetWellTest, SetInjectionTemperature, SetConcentration,
                 SetWellTables, DefineStream, SetStream, SetSource, SetBoundary, SetParent,
                 SetGroupProduction, SetGroupInjection, SetGasUse, SetGasSales, SetGroupEfficiency,
                 SetGroupEconomics, SetGuideRateFormula, SetGroupIterations, DefineLiftTable,
                 LimitDissolution, LimitVaporisation, HinderTransfer, SetTuning, SetNextStep, SetProductivity,
                 SetInjectionLimit, SetGroupNode, SetPipe, SetNode, SetLiftOptimisation, SetWellLiftGas,
                 SetGroupLiftGas, AssignQuantity, DefineQuantity, SetQuantityUpdates, SetQuantityUnit,
                 DefineAction, RunAction, EndRun, ScaleFaces, SetPressureAveraging, SetHeatLoss>;

/// Who has given a command, for messages.
struct Origin {
  std::string subject;  ///< Such as a keyword.
  Location where;       ///< Without a file if a program has given it.

  [[noreturn]] void fail(const std::string& what) const {
    if (where.file.empty()) throw InputError(subject + ": " + what);
    throw InputError(where, subject + ": " + what);
  }
};

struct DatedCommand {
  double time = 0;  ///< In seconds since the start.
  Command command;
  Origin origin;
};

/// Calls `visit` with each command, and with those that wait in an action.
template <class Visit>
void for_each_command(const std::vector<DatedCommand>& commands, const Visit& visit) {
  for (const DatedCommand& dated : commands) {
    visit(dated);
    if (const auto* define = std::get_if<DefineAction>(&dated.command))
      for_each_command(*define->action->commands, visit);
  }
}

}  // namespace fluvia::reservoir
