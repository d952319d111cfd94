#pragma once

#include <utility>
#include <vector>

#include "expr/graph.hpp"

namespace fluvia::expr {

/// `formulas`, with each removable 0 / 0 given its limit, as in x / (1 - exp(-x)) or sin(x) / x. Near such a
/// point, where rounding would spoil the quotient, its series takes over.
///
/// `constants` pairs variables with their values, and they stay variables. `epsilon` is that of the precision
/// in which the formulas will be evaluated.
std::vector<Expr> with_limits(const std::vector<Expr>& formulas,
                              const std::vector<std::pair<Expr, Expr>>& constants, double epsilon);

}  // namespace fluvia::expr
