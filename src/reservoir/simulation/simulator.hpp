#pragma once

#include <string>
#include <vector>

#include "reservoir/model/commands.hpp"
#include "reservoir/modules/tracers/tracers.hpp"
#include "reservoir/simulation/field_control.hpp"
#include "reservoir/solve/newton_solver.hpp"
#include "reservoir/solve/region_flows.hpp"
#include "reservoir/solve/step_control.hpp"
#include "reservoir/solve/step_error.hpp"
#include "reservoir/solve/table_ranges.hpp"
#include "reservoir/state/region_sums.hpp"

namespace fluvia::reservoir {

struct SimulatorOptions {
  NewtonOptions newton;
  StepOptions steps;
  std::vector<Property> properties;
  std::vector<Coefficient> coefficients;
  double network_tolerance = 100;  ///< Pa.
};

/// The property and the phase that give a field; nothing where that is constant.
std::optional<std::pair<SampleProperty::Property, int>> source_of(CellField field, const Features& features);

/// Takes a case through its schedule, one time step at a time. All ranks make the same calls.
class Simulator {
 public:
  Simulator(device::Device& device, const Case& model, const SimulatorOptions& options, run::StateSet& state,
            run::PhaseTimes& phases, const comm::Communicator& ranks = {});

  /// Call after the state set has been filled from a checkpoint, with all that was applied before that.
  void take_up_state(std::span<const LateCommands> journal = {});

  /// Takes one step, which ends at `latest` or the next report time if not before. Throws Error if even the
  /// shortest step fails.
  void step(double latest = unlimited, bool with_potentials = false);

  /// What the next step starts from: the field after the deck's commands of the present time. The schedule
  /// must not have ended.
  const FieldState& upcoming();
  /// Applies commands after those, for the next step on. Throws InputError, and changes nothing, if they make
  /// no sense or need more than the case's capacity.
  void apply(const std::vector<DatedCommand>& commands);

  double time() const { return time_; }
  /// The number of report times that have been reached.
  int reports() const { return reports_; }
  bool at_report_time() const { return reports_ > current_step_; }
  bool finished() const {
    return reports_ == model_.schedule.step_count() ||
           (at_report_time() && (wells_.ends_run() || field_.state()->ends_run));
  }
  /// The steps that did not converge, and those that were taken again for their error or for an event.
  long long step_cuts() const { return cuts_; }
  long long steps_retaken() const { return retaken_; }
  TimeErrors time_errors() const { return error_.estimate(); }
  /// On several ranks, the fields of the results can be fetched only within `serve`.
  Readings results();
  /// Those of them that describe the start.
  Readings initial_results() const;
  /// Runs `work` on the root, while the other ranks answer its requests for fields.
  void serve(const std::function<void()>& work);
  /// For each component, what the books lack, over what has entered and left the reservoir. Where nothing
  /// has, it is over what the reservoir holds.
  std::vector<double> balance_errors() const;
  /// What the user should hear of: closures, tests, and tables that cells have left.
  std::vector<std::string> take_events();

  const std::shared_ptr<const FieldState>& in_force() const { return in_force_; }
  Cells& cells() { return cells_; }
  const RegionSums& sums() const { return sums_; }
  const FieldControl& field() const { return field_; }
  WellOperator& wells() { return wells_; }
  Equations& equations() { return equations_; }
  NewtonSolver& newton() { return newton_; }
  /// The two halves of a step's start, for those who drive the equations themselves.
  void begin_step();
  void set_step_length(double step);

 private:
  double report_time() const { return model_.schedule.report_times[current_step_]; }
  void set_up_for_ordinary_steps();
  /// Solves the equations of one step.
  NewtonResult attempt(double step, double extrapolation);
  void end_step(double step, bool with_potentials);
  /// Of each component, the amount in the cells beyond what the books say.
  std::vector<double> surpluses() const;
  /// Names the well or the cell at which the last attempt failed, and what to try.
  std::string describe_failure(const NewtonResult& result);
  /// A request is the property and its phase, or -1 and a tracer, and then any cells.
  std::vector<double> ask(std::vector<int> request) const;
  std::vector<double> answer(std::span<const int> request) const;
  std::vector<double> cell_values(CellField field, std::span<const int> cells) const;

  const Case& model_;
  const run::StateSet& state_;
  run::PhaseTimes& phases_;
  std::shared_ptr<const FieldState> in_force_;  ///< In the last time step.
  PropertyGraph graph_;
  Cells cells_;
  RegionSums sums_;
  WellOperator wells_;
  FieldControl field_;
  Equations equations_;
  NewtonSolver newton_;
  StepControl control_;
  Balance balance_;
  StepError error_;
  TableRanges ranges_;
  std::unique_ptr<Tracers> tracers_;
  std::unique_ptr<RegionFlows> region_flows_;
  run::Snapshot snapshot_;

  int has_own_phase_names_ = 1;  ///< 0 in a checkpoint of release 0.1.
  double time_ = model_.schedule.begin;
  int current_step_ = 0;  ///< The report step of the last time step.
  int reports_ = 0;
  double last_step_ = 0;
  long long steps_ = 0;
  long long cuts_ = 0;
  int crawling_cuts_ = 0;  ///< Since the last step of more than a millionth of the way to the report time.
  long long retaken_ = 0;
  WellOperator::Idle idle_;  ///< Of the last attempt.
  std::vector<std::string> events_;
  Sums initial_sums_{};
  RegionResult initial_field_;
  std::vector<RegionResult> initial_regions_;
  double oil_produced_before_ = 0;
  std::vector<double> initial_aquifer_water_;
  std::vector<double> aquifer_rates_;
};

}  // namespace fluvia::reservoir
