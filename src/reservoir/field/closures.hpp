#pragma once

#include <string>
#include <vector>

#include "reservoir/field/rates.hpp"
#include "reservoir/field/stored_layout.hpp"
#include "reservoir/field/timeline.hpp"
#include "reservoir/field/well_layout.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// The wells and connections that the simulator has closed. A later command on their status, or a test that
/// WTEST asks for, opens them again. Unlike a `FieldState` these follow from the solution, so checkpoints
/// hold them.
class Closures {
 public:
  enum Reason : int { none, physical, economic, group };

  Closures(const Case& model, const WellLayout& layout, const StoredLayout& stored, run::StateSet& state);

  WellStatus status(int index, const Well& well) const;
  /// Those that flow unless the well is shut, from the heel to the toe.
  std::vector<const Connection*> open_connections(int index, const Well& well) const;

  /// Forgets the closures of all whose status commands have set.
  void overrule(const Effects& effects);
  /// After a checkpoint: takes the effects of all commands before it, which only one of release 0.1 needs.
  void take_up(const Effects& past);

  void close(int index, Reason reason, double time, const std::string& why);
  /// Shuts a completion and, with `and_below`, all after it; the well too if none is left.
  void work_over(int index, const Well& well, int completion, bool and_below, double time,
                 const std::string& why);
  /// Opens, on trial, the wells and connections whose test is due, and the wells that could not flow and have
  /// been changed since `before`. Returns those wells.
  std::vector<int> begin_tests(const FieldState& field, const FieldState& before, double time);
  /// The time at which the next test is due; infinite if none is.
  double next_test(const FieldState& field) const;
  /// Returns whether a well has passed.
  bool end_tests(const std::vector<int>& tested);

  /// Grows with each closure.
  long long count() const { return count_; }

  /// What has happened since the last call, for the user.
  std::vector<std::string> take_events() { return std::exchange(events_, {}); }

 private:
  bool is_closed(int index) const { return reasons_[index] != none; }
  bool is_worked_over(int index, const Connection& connection) const {
    return worked_over_[layout_.slot_of(index, connection)] != 0;
  }

  /// What a test of a well would open, once it is due.
  struct Trial {
    bool reopens = false;
    bool reconnects = false;
    double due = unlimited;
  };
  Trial trial_of(int index, const FieldState& field) const;

  const Schedule& schedule_;
  const WellLayout& layout_;
  std::vector<int> reasons_;
  /// Whether a command has set the status since the last closing. The next then starts the count of tests
  /// anew.
  std::vector<int> overruled_;
  std::vector<double> times_;  ///< Of the last closing or test.
  std::vector<int> attempts_;
  std::vector<int> worked_over_;  ///< For each slot.
  /// Release 0.1 stored, for each well and slot, how many commands had set its status when it was closed.
  std::vector<int> stored_well_counts_;
  std::vector<int> stored_slot_counts_;
  std::vector<std::string> events_;
  bool testing_ = false;
  long long count_ = 0;
};

}  // namespace fluvia::reservoir
