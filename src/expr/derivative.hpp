#pragma once

#include <utility>
#include <vector>

#include "expr/graph.hpp"

namespace fluvia::expr {

/// The derivatives of `formulas` along a direction, which pairs variables with their rates of change.
/// Jumps count as flat.
std::vector<Expr> derivatives_along(const std::vector<Expr>& formulas,
                                    const std::vector<std::pair<Expr, Expr>>& direction);

inline std::vector<Expr> derivatives(const std::vector<Expr>& formulas, Expr variable) {
  return derivatives_along(formulas, {{variable, variable.graph().constant(1)}});
}

inline Expr derivative(Expr formula, Expr variable) { return derivatives({formula}, variable)[0]; }

/// For each formula, a size whose last digit is about its rounding error. Where terms cancel, it is that of
/// the terms and not of the result. No formula may be a truth value.
std::vector<Expr> rounding_scales(const std::vector<Expr>& formulas);

}  // namespace fluvia::expr
