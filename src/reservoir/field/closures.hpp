#pragma once

#include <string>
#include <vector>

#include "reservoir/field/rates.hpp"
#include "reservoir/field/well_layout.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// The wells and connections that the simulator has closed. A later command of the deck, or a test that
/// WTEST asks for, opens them again.
class Closures {
 public:
  enum Reason : int { none, physical, economic, group };

  Closures(const Case& model, const WellLayout& layout, run::StateSet& state);

  WellStatus status(int index, const Well& well) const;
  /// Those that flow unless the well is shut, from the heel to the toe.
  std::vector<const Connection*> open_connections(int index, const Well& well) const;

  void close(int index, const Well& well, Reason reason, double time, const std::string& why);
  /// Shuts a completion and, with `and_below`, all after it; the well too if none is left.
  void work_over(int index, const Well& well, int completion, bool and_below, double time,
                 const std::string& why);
  /// Opens, on trial, the wells and connections whose test is due, and the wells that could not flow and have
  /// been changed since the period `before`. Returns those wells.
  std::vector<int> begin_tests(const Period& period, const Period& before, double time);
  /// The time at which the next test is due; infinite if none is.
  double next_test(const Period& period) const;
  /// Returns whether a well has passed.
  bool end_tests(const Period& period, const std::vector<int>& tested);

  /// Grows with each closure.
  long long count() const { return count_; }

  /// What has happened since the last call, for the user.
  std::vector<std::string> take_events() { return std::exchange(events_, {}); }

 private:
  bool is_closed(int index, const Well& well) const {
    return reasons_[index] != none && revisions_[index] == well.status_revision;
  }

  /// What a test of a well would open, once it is due.
  struct Trial {
    bool reopens = false;
    bool reconnects = false;
    double due = unlimited;
  };
  Trial trial_of(int index, const Period& period) const;

  const Schedule& schedule_;
  const WellLayout& layout_;
  std::vector<int> reasons_;
  std::vector<int> revisions_;
  std::vector<double> times_;  ///< Of the last closing or test.
  std::vector<int> attempts_;
  std::vector<int> slot_revisions_;  ///< The revision of a connection when it was closed, or -1.
  std::vector<std::string> events_;
  bool testing_ = false;
  long long count_ = 0;
};

}  // namespace fluvia::reservoir
