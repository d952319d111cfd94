#include "expr/bounds.hpp"

#include <numbers>
#include <unordered_map>

namespace fluvia::expr {
namespace {

using std::numbers::pi;

/// Stands for infinity. It is finite, so that a product with 0 stays a number.
constexpr double unbounded = 1e30;

Range spanning(Expr a, Expr b) { return {min(a, b), max(a, b)}; }

Range corners(Op op, const Range& a, const Range& b) {
  if (op == Op::multiply && a.low.value() && a.is_point() && !b.low.value()) return corners(op, b, a);
  if (const auto factor = b.low.value(); factor && b.is_point() && (op == Op::multiply || op == Op::divide)) {
    const Range ends{apply(op, a.low, b.low), apply(op, a.high, b.low)};
    return *factor > 0 ? ends : Range{ends.high, ends.low};
  }
  const Range first = spanning(apply(op, a.low, b.low), apply(op, a.high, b.low));
  const Range second = spanning(apply(op, a.low, b.high), apply(op, a.high, b.high));
  return {min(first.low, second.low), max(first.high, second.high)};
}

Range unbounded_if(Expr condition, const Range& range) {
  const Expr huge = condition.graph().constant(unbounded);
  return {where(condition, -huge, range.low), where(condition, huge, range.high)};
}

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
    case Op::negation: return {!a.high, !a.low};
    case Op::negate: return {-a.high, -a.low};
    case Op::abs: return a.magnitude();
    case Op::cosh: return rising(op, a.magnitude());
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

Range of_choice(const Range& condition, const Range& a, const Range& b) {
  const auto pick = [&](Expr first, Expr second, Expr either) {
    return where(condition.low, first, condition.is_point() ? second : where(condition.high, either, second));
  };
  return {pick(a.low, b.low, min(a.low, b.low)), pick(a.high, b.high, max(a.high, b.high))};
}

Range of_node(Expr node, const Range& a, const Range& b, const Range& c) {
  const Op op = node.op();
  if (node.arity() == 1) return of_function(op, a);
  switch (op) {
    case Op::subtract: return {a.low - b.high, a.high - b.low};
    case Op::multiply:
      if (node.operand(0) != node.operand(1)) return corners(op, a, b);
      return {a.magnitude().low * a.magnitude().low, a.magnitude().high * a.magnitude().high};
    case Op::divide: return unbounded_if(b.holds_zero() && b.low < b.high, corners(op, a, b));
    case Op::pow: return of_power(a, b);
    case Op::atan2: return unbounded_if(a.holds_zero() && b.low <= 0 && a.low < a.high, corners(op, a, b));
    case Op::where: return of_choice(a, b, c);
    case Op::less:
    case Op::less_equal: return {apply(op, a.high, b.low), apply(op, a.low, b.high)};
    case Op::equal: return {a.high <= b.low && b.high <= a.low, a.low <= b.high && b.low <= a.high};
    default: return {apply(op, a.low, b.low), apply(op, a.high, b.high)};  // add, min, max, and, or
  }
}

}  // namespace

Expr Range::is_bounded() const { return high - low < 1e-10 * unbounded; }

Bounds::Bounds(const std::vector<std::pair<Expr, Range>>& variables) {
  for (const auto& [variable, range] : variables) ranges_[variable.id()] = range;
}

Range Bounds::of(Expr formula) {
  if (ranges_.contains(formula.id())) return ranges_.at(formula.id());
  for (const Expr node : plain_nodes_of({formula})) {
    if (ranges_.contains(node.id())) continue;
    const bool limit = node.op() == Op::limit;
    std::array<Range, 3> operands;
    bool moves = false;
    for (int i = limit ? 2 : 0; i < node.arity(); ++i) {
      operands[i] = ranges_.at(node.operand(i).id());
      moves = moves || operands[i].low != node.operand(i) || !operands[i].is_point();
    }
    Range range{node, node};
    if (moves) range = limit ? operands[2] : of_node(node, operands[0], operands[1], operands[2]);
    ranges_[node.id()] = range;
  }
  return ranges_.at(formula.id());
}

Expr Bounds::may_change(Expr formula) {
  const Range range = of(formula);
  if (range.is_point()) return formula.graph().constant(0);
  return gives_truth(formula.op()) ? range.high && !range.low : range.low < range.high;
}

Expr may_jump(const std::vector<Expr>& formulas, Expr variable, Expr until) {
  Bounds bounds({{variable, {variable, until}}});
  Expr result = variable.graph().constant(0);
  for (const Expr node : plain_nodes_of(formulas)) {
    if (jumps(node.op())) result = result || bounds.may_change(node);
  }
  return result;
}

}  // namespace fluvia::expr
