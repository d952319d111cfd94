#pragma once

#include <vector>

#include "expr/graph.hpp"

namespace fluvia::expr {

/// Whether a node's value jumps as its operands change smoothly.
inline bool jumps(Op op) {
  return op == Op::less || op == Op::less_equal || op == Op::equal || op == Op::floor || op == Op::ceil;
}

/// A condition that fails only if every node of `formulas` that jumps keeps its value while `variable` goes
/// from its own value up to `until`. It comes from interval arithmetic, so it may hold without need, but
/// less and less so as the interval shrinks.
Expr may_jump(const std::vector<Expr>& formulas, Expr variable, Expr until);

}  // namespace fluvia::expr
