#pragma once

#include <unordered_map>
#include <vector>

#include "expr/graph.hpp"

namespace fluvia::expr {

/// Whether a node's value jumps as its operands change smoothly.
inline bool jumps(Op op) {
  return op == Op::less || op == Op::less_equal || op == Op::equal || op == Op::floor || op == Op::ceil;
}

/// Formulas for the least and the greatest value of another. For a truth value, they tell whether it surely
/// holds and whether it may.
struct Range {
  Expr low;
  Expr high;

  bool is_point() const { return low == high; }
  Expr holds_zero() const { return low <= 0 && 0 <= high; }
  /// Fails near a pole or a branch cut, where the range is not known.
  Expr is_bounded() const;
  /// The range of the absolute value.
  Range magnitude() const { return {max(max(low, -high), 0), max(-low, high)}; }
};

/// Interval arithmetic. A range may be too wide, but less and less so as those of the variables shrink.
class Bounds {
 public:
  /// Variables that are not listed keep their values.
  explicit Bounds(const std::vector<std::pair<Expr, Range>>& variables = {});

  /// Lists a variable that no formula so far has used.
  void add(Expr variable, const Range& range) { ranges_[variable.id()] = range; }

  Range of(Expr formula);
  /// Whether a truth value, or a `floor` or a `ceil`, may take more than one value.
  Expr may_change(Expr formula);

 private:
  std::unordered_map<int, Range> ranges_;
};

/// A condition that fails only if every node of `formulas` that jumps keeps its value while `variable` goes
/// from its own value up to `until`.
Expr may_jump(const std::vector<Expr>& formulas, Expr variable, Expr until);

}  // namespace fluvia::expr
