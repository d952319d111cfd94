#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/field/closures.hpp"
#include "reservoir/field/group_allocation.hpp"
#include "reservoir/field/ledger.hpp"
#include "reservoir/state/balance.hpp"
#include "reservoir/wells/recycling.hpp"
#include "reservoir/wells/surface.hpp"
#include "reservoir/wells/survey.hpp"
#include "reservoir/wells/well_heat.hpp"
#include "reservoir/wells/well_meter.hpp"
#include "reservoir/wells/well_system.hpp"
#include "reservoir/wells/well_tape.hpp"

namespace fluvia::reservoir {

/// Runs the wells as the schedule says: what flows, to which limits, and what has come of it. The course of a
/// step is in well_operator.cpp, and the rest in well_limits.cpp, well_coordination.cpp, stalled_wells.cpp
/// and well_results.cpp.
class WellOperator {
 public:
  WellOperator(const Case& model, const Cells& cells, run::StateSet& state);

  linalg::Border& border() { return system_; }

  /// After a checkpoint: what held in the last step.
  void take_up(std::shared_ptr<const FieldState> field) { last_field_ = std::move(field); }
  StoredLayout& stored_layout() { return stored_; }
  Closures& closures() { return closures_; }
  /// Once for each step, however often that is cut. `field` is what commands have made, and `filled` the same
  /// with the present values of the targets that quantities give. Returns whether a command, a test or the
  /// lift gas has changed the wells.
  bool begin_step(const std::shared_ptr<const FieldState>& field,
                  const std::shared_ptr<const FieldState>& filled, double time, const Voidage& voidage);
  /// Solves the wells against the present cells, and adds their flows. False if one has no solution yet.
  bool add_flows(const SystemView& system, int iteration);
  /// Books the rates of the last solve for a step of this length.
  void book(double step, Balance& balance) const;
  /// `add_tracers` gets the wells with their rates. Returns whether a well or a connection has been closed.
  bool end_step(double time, double step, const Voidage& voidage, bool with_potentials,
                const std::function<void(std::vector<WellResult>&)>& add_tracers);

  /// The wells of the last solve. This and the next two lose its linearisation.
  WellSurvey survey();
  /// The wells as a step begins.
  WellSurvey survey_start();
  /// Open wells that stand still in the last solve, although they could flow from the cells as those are.
  struct Idle {
    int well = -1;       ///< One that has a solution which Newton's method has missed, or -1.
    bool dying = false;  ///< Whether a producer's own drawdown stops it lifting. `end_step` closes those.
  };
  Idle find_idle_wells();
  /// One whose equations had no solution in the last solve, or -1.
  int unsolved_well() const;
  double next_test() const { return closures_.next_test(*field_); }

  /// Those of the last step, or the totals so far if there has been none.
  void report(Readings& results);
  /// Whether, in the last solve, an open well could not flow.
  bool any_stalled() const;
  bool ends_run() const { return ends_run_ != 0; }
  std::vector<std::string> take_events() { return closures_.take_events(); }

  /// How closely the wells and the network must agree, in Pa.
  void set_network_tolerance(double tolerance) { surface_.set_tolerance(tolerance); }

  // For the adjoint.
  void keep_tapes() { tape_.emplace(); }
  /// That of the last step.
  WellTape take_tape() { return tape_ ? std::exchange(*tape_, {}) : WellTape(); }
  WellSystem& system() { return system_; }
  const WellLayout& layout() const { return layout_; }
  WellMeter meter() const { return {cells_, lift_, separators_, model_.gravity}; }
  WellGauge gauge(int index, const WellReport& report) const;
  const std::vector<WellReport>& reports() const { return reports_; }

 private:
  static constexpr int shown_count = 2 + 4 * phase_count;
  static constexpr unsigned own_limits = WellSystem::all_limits & ~(1U << group_share);
  static constexpr unsigned pressure_limits = 1U << bottom_hole_pressure | 1U << tubing_head_pressure;

  void start_wells(const std::shared_ptr<const FieldState>& field, const Voidage& voidage);
  /// Sets the wells up as `field` says. Returns whether one starts afresh.
  bool open_wells(const std::shared_ptr<const FieldState>& field, const Voidage& voidage);
  /// From the wells' last solution.
  void compute_heads();
  const std::vector<WellReport>& solve_at_start();
  /// That which has just taken place.
  WellEvent event(WellEvent::Kind kind, unsigned limits, std::vector<WellReport> reports) const;
  void wear_walls();
  /// Gives each injector that loses heat the temperature that goes with its rate.
  void cool_injectors();
  void renew_rate_limits(int index);
  void set_limits(int index, const Well& well, WellSetting& setting);
  void set_stream(const Well& well, WellSetting& setting) const;
  void set_limit(int index, Control control, double limit, const Rates& weights);
  bool update_separators();
  void share_group_targets(bool after_solve);
  /// Sets the limits that groups and the network give.
  void coordinate(bool after_solve);
  /// Hands what the surface sets to the device.
  void follow_surface();
  bool optimise_lift_gas(double time);
  std::vector<Rates> rates_under(unsigned limits);
  /// Solves the wells, and frees those that stood still of their rate limits. False if another iteration must
  /// follow.
  bool solve_reviving(int iteration);
  bool is_stalled(int index) const;
  bool needs_potentials() const;
  Rates surface_rates(int index, const Amounts& amounts) const;

  void describe_wells(bool with_potentials);
  /// What was open in the step before a checkpoint, and what `keep_shown` has kept of it.
  void recall_shown();
  /// Keeps for a checkpoint what a restart file shows of the wells beside their totals.
  void keep_shown();
  void describe_flows(int index, const std::vector<ConnectionReport>& connections, WellResult& result) const;
  void describe_heat(int index, const std::vector<ConnectionReport>& connections,
                     const std::vector<double>& temperatures, WellResult& result) const;
  void describe_segments(std::vector<WellResult>& wells) const;
  void close_dead_wells(const std::vector<int>& candidates, double time);

  const Case& model_;
  const Cells& cells_;
  WellLayout layout_;
  StoredLayout stored_;
  LiftTables lift_;
  WellSystem system_;
  Separators separators_;
  Surface surface_;
  Closures closures_;
  GuideRates guides_;
  Ledger ledger_;
  WellHeat heat_;
  Recycling recycling_;
  std::vector<double> highest_water_cuts_;
  std::vector<int>
      stopped_;  ///< For each well, whether it stood open to the reservoir alone in the last step.
  /// For each well, the numbers of `keep_shown`.
  std::vector<double> shown_;
  int ends_run_ = 0;

  std::shared_ptr<const FieldState> field_;       ///< Null before the first step.
  std::shared_ptr<const FieldState> last_field_;  ///< As the last step began.
  std::vector<int> revivals_;                     ///< For each well, in this attempt at a step.
  std::vector<int> dying_;
  std::optional<Voidage> voidage_;
  bool group_targets_ = false;
  std::vector<WellStatus> statuses_;
  std::vector<Rates> potentials_;
  std::vector<WellReport> reports_;
  std::vector<std::optional<Control>> group_controls_;
  std::vector<WellResult> wells_;
  std::vector<GroupResult> groups_;
  std::vector<WellReport> tried_;  ///< By the last `rates_under`.
  std::optional<WellTape> tape_;
};

}  // namespace fluvia::reservoir
