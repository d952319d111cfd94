#pragma once

#include <map>
#include <string>
#include <vector>

#include "reservoir/field/timeline.hpp"
#include "reservoir/model/commands.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

/// A connection with what later commands need to know of it.
struct Perforation : Connection {
  int address = 0;
  double distance = 0;  ///< Along a multisegment well.
  double length = 0;
  bool has_segment = false;
};

/// A well as commands change it. The `Well` that operates follows from this, with its connections and
/// segments.
struct WellDefinition : Well {
  int index = 0;
  std::optional<double> given_depth;
  std::vector<Perforation> perforations;  ///< In the order of input.
  std::vector<PlacedSegment> placed_segments;
  ConnectionOrder order = ConnectionOrder::track;
  Phase preferred_phase = oil;
  bool has_control = false;
  double pending_multiplier = 1;  ///< Acts on all connections as the batch settles.
};

/// A field state on its way through commands that act together.
class Batch {
 public:
  Batch(const Case& the_model, const SiteLookup& the_sites, FieldState before)
      : model(the_model), sites(the_sites), state(std::move(before)) {}

  const Case& model;
  const SiteLookup& sites;
  FieldState state;  ///< Its wells are those from before the batch, until it settles.
  Effects effects;
  std::optional<std::vector<int>> matching_wells;  ///< What ? stands for, within an action.

  /// The command must outlive the batch.
  void apply(const DatedCommand& command);
  /// Checks each well that a command has named, and puts it into the state.
  void settle();

  // The rest serves `act`.

  /// Throws InputError with the origin of the present command.
  [[noreturn]] void fail(const std::string& what) const { origin_->fail(what); }

  const Origin& origin() const { return *origin_; }
  /// Throws unless each is a quantity that the schedule has, of the field or of the kind of `letter`.
  void require_quantities(const BoundTargets& bound, char letter) const;

  bool has_well(int index) const { return state.definitions[index] || edits_.contains(index); }
  /// The wells that a name, a pattern or a list stands for.
  std::vector<int> select_wells(const std::string& pattern);
  /// To be changed; new if it is not defined yet.
  WellDefinition& well(int index);
  std::vector<WellDefinition*> wells(const std::string& pattern);
  void set_status(WellDefinition& well, WellStatus status);
  void set_status(const WellDefinition& well, Perforation& perforation, bool open);

  /// New below FIELD if need be.
  int define_group(const std::string& name);
  int find_group(const std::string& name) const;
  std::vector<int> select_groups(const std::string& pattern) const;
  /// To be changed. It stays valid until the group is asked for again.
  Group& group(int index);
  std::vector<Group*> groups(const std::string& pattern);

 private:
  struct Edit {
    WellDefinition well;
    const Origin* origin = nullptr;  ///< Of the last command that has named the well.
  };

  const Origin* origin_ = nullptr;
  std::map<int, Edit> edits_;
};

/// The well that operates, by its definition as a batch leaves it. It may add to that, and throws if it is
/// not whole.
Well settle_well(Batch& batch, WellDefinition& definition);

// What each command does, by the file that has it.

// connections.cpp
void act(Batch& batch, const DefineWell& command);
void act(Batch& batch, const Connect& command);
void act(Batch& batch, const SetWellStatus& command);
void act(Batch& batch, const SetConnectionStatus& command);
void act(Batch& batch, const ScaleWellIndex& command);
void act(Batch& batch, const SetProductivity& command);
void act(Batch& batch, const DefineIndexTables& command);
void act(Batch& batch, const SetIndexTable& command);
void act(Batch& batch, const SetCompletion& command);
void act(Batch& batch, const SetConnectionOrder& command);
void act(Batch& batch, const EditWellList& command);

// segments.cpp
void act(Batch& batch, const DefineSegments& command);
void act(Batch& batch, const FitDevice& command);
void act(Batch& batch, const AttachConnection& command);

// well_controls.cpp
void act(Batch& batch, const SetControl& command);
void act(Batch& batch, const SetHistory& command);
void act(Batch& batch, const SetHistoryControl& command);
void act(Batch& batch, const SetLimit& command);
void act(Batch& batch, const ScaleTarget& command);
void act(Batch& batch, const SetLiftTable& command);
void act(Batch& batch, const SetArtificialLift& command);
void act(Batch& batch, const SetGuideRate& command);
void act(Batch& batch, const SetGroupMembership& command);
void act(Batch& batch, const SetWellEfficiency& command);
void act(Batch& batch, const SetWellEconomics& command);
void act(Batch& batch, const SetInjectionLimit& command);
void act(Batch& batch, const SetWellTest& command);

// inflows.cpp
void act(Batch& batch, const SetInjectionTemperature& command);
void act(Batch& batch, const SetConcentration& command);
void act(Batch& batch, const SetHeatLoss& command);
void act(Batch& batch, const SetWellTables& command);
void act(Batch& batch, const DefineStream& command);
void act(Batch& batch, const SetStream& command);
void act(Batch& batch, const SetSource& command);
void act(Batch& batch, const SetBoundary& command);

// groups.cpp
void act(Batch& batch, const SetParent& command);
void act(Batch& batch, const SetGroupProduction& command);
void act(Batch& batch, const SetGroupInjection& command);
void act(Batch& batch, const SetGasUse& command);
void act(Batch& batch, const SetGasSales& command);
void act(Batch& batch, const SetGroupEfficiency& command);
void act(Batch& batch, const SetGroupEconomics& command);
void act(Batch& batch, const SetGuideRateFormula& command);
void act(Batch& batch, const SetGroupIterations& command);

// surface.cpp
void act(Batch& batch, const SetGroupNode& command);
void act(Batch& batch, const SetPipe& command);
void act(Batch& batch, const SetNode& command);
void act(Batch& batch, const SetLiftOptimisation& command);
void act(Batch& batch, const SetWellLiftGas& command);
void act(Batch& batch, const SetGroupLiftGas& command);

// automation.cpp
void act(Batch& batch, const AssignQuantity& command);
void act(Batch& batch, const DefineQuantity& command);
void act(Batch& batch, const SetQuantityUpdates& command);
void act(Batch& batch, const SetQuantityUnit& command);
void act(Batch& batch, const DefineAction& command);
void act(Batch& batch, const RunAction& command);
void act(Batch& batch, const EndRun& command);

// rules.cpp
void act(Batch& batch, const ScaleFaces& command);
void act(Batch& batch, const SetPressureAveraging& command);
void act(Batch& batch, const DefineLiftTable& command);
void act(Batch& batch, const LimitDissolution& command);
void act(Batch& batch, const LimitVaporisation& command);
void act(Batch& batch, const HinderTransfer& command);
void act(Batch& batch, const SetTuning& command);
void act(Batch& batch, const SetNextStep& command);

}  // namespace fluvia::reservoir
