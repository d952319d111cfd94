#pragma once

#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// A model as it stands within one step, in which no switch changes. A switch is a comparison, a `floor` or a
/// `ceil`, or the choice that `abs`, `min` or `max` makes.
///
/// After the model's own inputs come two for each switch on a state: its held value, and a count that is
/// positive while it is loose, that is, evaluated anew at every stage. `held` comes last.
struct SmoothModel {
  std::vector<expr::Expr> rates;
  /// The variables that are summarised from the dense output.
  std::vector<expr::Expr> summarised;
  /// The switches that depend on a state. A step is cut where one of them changes.
  std::vector<expr::Expr> state_switches;
  /// For each of those, whether it is loose.
  std::vector<expr::Expr> loose;
  /// What is computed once for each segment: the switches that depend on time alone, and costly functions of
  /// the swept values.
  std::vector<expr::Expr> held;
  /// Whether a switch that depends on time alone may change between `t` and `until`.
  expr::Expr may_switch;
};

SmoothModel hold_switches(const Case& problem);

}  // namespace fluvia::ode
