#pragma once

#include <vector>

#include "reservoir/field/formulas.hpp"
#include "reservoir/model/commands.hpp"
#include "run/state_set.hpp"

namespace fluvia::reservoir {

/// Tests the conditions of actions after each time step, and foresees when one may come to hold.
class ActionWatch {
 public:
  explicit ActionWatch(run::StateSet& state);

  /// The actions that are to run at `time`, which ends a step of this length.
  std::vector<RunAction> due(const FieldState& field, Evaluator evaluator, double time, double step);
  /// When a wait ends, or an inequality turns if its sides go on as in the last step. A time step should end
  /// there.
  double next_event() const { return next_event_; }

 private:
  std::vector<double> margins_;  ///< Of all inequalities, at the last test.
  double next_event_ = unlimited;
};

}  // namespace fluvia::reservoir
