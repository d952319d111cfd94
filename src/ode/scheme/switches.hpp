#pragma once

#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// A model's rates as they stand between two jumps in time.
struct SmoothModel {
  std::vector<expr::Expr> rates;
  /// What is computed once for each segment and follows the model's inputs: the switches that depend on
  /// time alone, and costly functions of the swept values.
  std::vector<expr::Expr> held;
  /// Whether a step should end between `t` and `until`: at a jump, a kink or the foot of a smooth pulse.
  expr::Expr may_switch;
};

SmoothModel hold_switches(const Model& model, double start);

}  // namespace fluvia::ode
