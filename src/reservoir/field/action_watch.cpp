#include "reservoir/field/action_watch.hpp"

#include <algorithm>
#include <utility>

namespace fluvia::reservoir {

ActionWatch::ActionWatch(run::StateSet& state) {
  state.add_later("action_margins", margins_, {});
  state.add_later("next_action_event", next_event_, unlimited);
}

std::vector<RunAction> ActionWatch::due(const FieldState& field, Evaluator evaluator, double time,
                                        double step) {
  std::vector<RunAction> runs;
  const std::vector<double> before = std::exchange(margins_, {});
  next_event_ = unlimited;
  for (int index = 0; index < std::ssize(field.actions); ++index) {
    const Action& action = field.actions[index];
    const ActionDefinition& definition = *action.definition;
    if (action.runs >= definition.most_runs) continue;
    const Finding finding = evaluator.test(definition.condition, margins_);
    if (!finding.holds) continue;
    double ready = action.runs > 0 ? action.last_run + definition.wait : time;
    if (time >= ready * (1 - 1e-9)) {
      runs.push_back({.action = index, .wells = finding.wells.value_or(std::vector<int>()), .time = time});
      ready = time + definition.wait;
    }
    if (definition.wait > 0) next_event_ = std::min(next_event_, ready);
  }

  // A step aims a little beyond the turn, or the next would have to cover a sliver.
  constexpr double overshoot = 1.02;
  for (std::size_t k = 0; k < margins_.size() && before.size() == margins_.size(); ++k) {
    const double steps_to_turn = margins_[k] / (before[k] - margins_[k]);
    if (steps_to_turn > 0) next_event_ = std::min(next_event_, time + overshoot * steps_to_turn * step);
  }
  return runs;
}

}  // namespace fluvia::reservoir
