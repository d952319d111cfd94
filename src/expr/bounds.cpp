#include "expr/bounds.hpp"

#include <numbers>
#include <unordered_map>

namespace fluvia::expr {
namespace {

using std::numbers::pi;

struct Range {
  Expr low;
  Expr high;

  bool is_point() const { return low == high; }
  Expr holds_zero() const { return low <= 0 && 0 <= high; }
};

Range spanning(Expr a, Expr b) { return {min(a, b), max(a, b)}; }

Range corners(Op op, const Range& a, const Range& b) {
  const Range first = spanning(apply(op, a.low, b.low), apply(op, a.high, b.low));
  const Range second = spanning(apply(op, a.low, b.high), apply(op, a.high, b.high));
  return {min(first.low, second.low), max(first.high, second.high)};
}

/// The bound is finite, so that a product with 0 stays a number.
Range unbounded_if(Expr condition, const Range& range) {
  const Expr huge = condition.graph().constant(1e30);
  return {where(condition, -huge, range.low), where(condition, huge, range.high)};
}

Range magnitude(const Range& a) { return {max(max(a.low, -a.high), 0), max(-a.low, a.high)}; }

Range rising(Op op, const Range& a) { return {apply(op, a.low), apply(op, a.high)}; }

Range within(const Range& a, double low, double high) {
  return {min(max(a.low, low), high), min(max(a.high, low), high)};
}

/// Whether the range passes `phase` plus a multiple of `period`.
Expr passes(const Range& a, double phase, double period) {
  return floor((a.low - phase) / period) < floor((a.high - phase) / period);
}

Range wave(Op op, const Range& a, double crest) {
  const Range ends = spanning(apply(op, a.low), apply(op, a.high));
  const Expr one = a.low.graph().constant(1);
  return {where(passes(a, crest + pi, 2 * pi), -one, ends.low),
          where(passes(a, crest, 2 * pi), one, ends.high)};
}

Range of_function(Op op, const Range& a) {
  switch (op) {
    case Op::negate: return {-a.high, -a.low};
    case Op::abs: return magnitude(a);
    case Op::cosh: return rising(op, magnitude(a));
    case Op::sin: return wave(op, a, pi / 2);
    case Op::cos: return wave(op, a, 0);
    case Op::tan: return unbounded_if(passes(a, pi / 2, pi), rising(op, a));
    case Op::sqrt:
    case Op::log:
    case Op::log10: return rising(op, {max(a.low, 0), max(a.high, 0)});
    case Op::log1p: return rising(op, {max(a.low, -1), max(a.high, -1)});
    case Op::acosh: return rising(op, {max(a.low, 1), max(a.high, 1)});
    case Op::asin:
    case Op::atanh: return rising(op, within(a, -1, 1));
    case Op::acos: return rising(op, within({a.high, a.low}, -1, 1));
    default: return rising(op, a);
  }
}

Range of_power(const Range& a, const Range& b) {
  const Range ends = corners(Op::pow, a, b);
  const Expr at_zero = pow(0, b.low);
  return {where(a.holds_zero(), min(ends.low, at_zero), ends.low),
          where(a.holds_zero(), max(ends.high, at_zero), ends.high)};
}

Range of_node(Expr node, const Range& a, const Range& b, const Range& c) {
  const Op op = node.op();
  if (node.arity() == 1) return of_function(op, a);
  switch (op) {
    case Op::subtract: return {a.low - b.high, a.high - b.low};
    case Op::multiply:
      return node.operand(0) == node.operand(1) ? corners(op, magnitude(a), magnitude(a)) : corners(op, a, b);
    case Op::divide: return unbounded_if(b.holds_zero() && b.low < b.high, corners(op, a, b));
    case Op::pow: return of_power(a, b);
    case Op::atan2: return unbounded_if(a.holds_zero() && b.low <= 0 && a.low < a.high, corners(op, a, b));
    case Op::where: return {where(a.low, b.low, c.low), where(a.low, b.high, c.high)};
    default: return {apply(op, a.low, b.low), apply(op, a.high, b.high)};  // add, min and max
  }
}

Expr may_change(Op op, const Range& a, const Range& b) {
  switch (op) {
    case Op::less: return a.low < b.high && b.low <= a.high;
    case Op::less_equal: return a.low <= b.high && b.low < a.high;
    case Op::equal: return a.low <= b.high && b.low <= a.high && (a.low < a.high || b.low < b.high);
    default: return apply(op, a.low) < apply(op, a.high);
  }
}

}  // namespace

Expr may_jump(const std::vector<Expr>& formulas, Expr variable, Expr until) {
  std::unordered_map<int, Range> ranges;
  Expr result = variable.graph().constant(0);
  for (const Expr node : nodes_of(formulas)) {
    std::array<Range, 3> operands;
    bool moves = false;
    for (int i = 0; i < node.arity(); ++i) {
      operands[i] = ranges.at(node.operand(i).id());
      moves = moves || !operands[i].is_point();
    }
    // A node that jumps counts as constant for those above it, since the result holds if it is not.
    Range range{node, node == variable ? until : node};
    if (moves && jumps(node.op())) {
      result = result || may_change(node.op(), operands[0], operands[1]);
    } else if (moves) {
      range = of_node(node, operands[0], operands[1], operands[2]);
    }
    ranges[node.id()] = range;
  }
  return result;
}

}  // namespace fluvia::expr
