#pragma once

#include <vector>

#include "ode/scheme/switches.hpp"

namespace fluvia::ode {

/// Tests that bound a model's formulas over a part of a step's dense output.
///
/// They see the solution through signals: the time, states, and linear combinations of those. A signal is a
/// polynomial within a step, so its range is known closely even where its terms cancel. The tests read the
/// inputs `p`, and for each signal `k` its values `first[k]` and `last[k]` at the ends of the part, its range
/// from `low[k]` to `high[k]`, and `least[k]` and `most[k]`, the range of its slope times the length of the
/// part.
struct Watch {
  std::vector<expr::Expr> signals;  ///< Formulas of `t` and `y`.
  /// Whether an event's condition or a switch on a state may change more than once.
  expr::Expr may_change_twice;
  /// Whether a smooth pulse or a steep front may lie between a step's stages, unseen by its error estimate.
  expr::Expr may_hide_pulse;
};

Watch plan_watch(const Case& problem, const SmoothModel& smooth);

}  // namespace fluvia::ode
