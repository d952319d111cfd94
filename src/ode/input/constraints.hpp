#pragma once

#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

struct Constraint {
  expr::Expr residual;
  std::string name;  ///< Among the model's terms.
  Location where;
};

/// Gives each algebraic state one of the constraints in place of a rate, and sets `model.pivot_order`, so
/// that an elimination on the diagonal meets no zero. Throws InputError if the index is above 1.
void assign_constraints(const std::vector<Constraint>& constraints, Dynamics& model);

}  // namespace fluvia::ode
