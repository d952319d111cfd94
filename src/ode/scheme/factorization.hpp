#pragma once

#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Formulas that solve (shift I - J) x = b for one model, with no work on the zeros of its Jacobian J.
struct Factorization {
  /// Whether the factors are incomplete, and so only precondition a Krylov method.
  bool krylov = false;
  std::vector<expr::Expr> jacobian;  ///< The entries that the factors need.

  struct Solver {
    std::vector<expr::Expr> factors;   ///< From `jacobian[k]` and `shift[part]`.
    std::vector<expr::Expr> solution;  ///< From `factors[k]` and the right side `x[i]`.
  };
  Solver real;
  Solver complex;  ///< Real parts come first.
};

/// LU factors on diagonal pivots, in Markowitz's order. They are incomplete if `choice` says so, or if
/// exact ones would be too much code. The `algebraic` states have no shift, and are eliminated first, in
/// their order.
Factorization factorize(const std::vector<expr::Expr>& rates, const std::vector<expr::Expr>& states,
                        LinearSolver choice, bool with_complex, const std::vector<int>& algebraic = {});

}  // namespace fluvia::ode
