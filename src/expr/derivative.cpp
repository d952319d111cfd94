#include "expr/derivative.hpp"

#include <numbers>
#include <unordered_map>

namespace fluvia::expr {
namespace {

/// The slope of `f`, a function of one operand.
Expr slope(Expr f) {
  Graph& graph = f.graph();
  const Expr x = f.operand(0);
  switch (f.op()) {
    case Op::negate: return graph.constant(-1);
    case Op::abs: return where(x < 0, graph.constant(-1), graph.constant(1));
    case Op::sqrt: return 0.5 / f;
    case Op::cbrt: return 1 / (3 * f * f);
    case Op::exp: return f;
    case Op::expm1: return f + 1;
    case Op::log: return 1 / x;
    case Op::log1p: return 1 / (1 + x);
    case Op::log10: return std::numbers::log10e / x;
    case Op::sin: return cos(x);
    case Op::cos: return -sin(x);
    case Op::tan: return 1 + f * f;
    case Op::asin: return 1 / sqrt(1 - x * x);
    case Op::acos: return -1 / sqrt(1 - x * x);
    case Op::atan: return 1 / (1 + x * x);
    case Op::sinh: return apply(Op::cosh, x);
    case Op::cosh: return apply(Op::sinh, x);
    case Op::tanh: return 1 - f * f;
    case Op::asinh: return 1 / sqrt(x * x + 1);
    case Op::acosh: return 1 / sqrt(x * x - 1);
    case Op::atanh: return 1 / (1 - x * x);
    case Op::erf: return 2 * std::numbers::inv_sqrtpi * exp(-(x * x));
    default: return graph.constant(0);  // floor and ceil
  }
}

/// The chain rule for `f`, given the rates of change of its operands.
Expr rate_of(Expr f, const std::array<Expr, 3>& rates) {
  const auto [da, db, dc] = rates;
  if (f.arity() == 1) return slope(f) * da;
  const Expr a = f.operand(0);
  const Expr b = f.operand(1);
  switch (f.op()) {
    case Op::add: return da + db;
    case Op::subtract: return da - db;
    case Op::multiply: return da * b + a * db;
    case Op::divide: return (da - f * db) * (1 / b);
    case Op::pow: return b * pow(a, b - 1) * da + where(0 < a, f * log(a), f.graph().constant(0)) * db;
    case Op::min: return where(a < b, da, db);
    case Op::max: return where(b < a, da, db);
    case Op::atan2: return (b * da - a * db) / (a * a + b * b);
    default: return apply(f.op(), a, db, dc);  // where and limit
  }
}

}  // namespace

std::vector<Expr> derivatives_along(const std::vector<Expr>& formulas,
                                    const std::vector<std::pair<Expr, Expr>>& direction) {
  std::unordered_map<int, Expr> moving;
  for (const auto& [variable, rate] : direction) moving[variable.id()] = rate;
  const auto rate = [&](Expr node) {
    const auto found = moving.find(node.id());
    return found != moving.end() ? found->second : node.graph().constant(0);
  };
  for (const Expr node : nodes_of(formulas)) {
    bool moves = false;
    for (int i = 0; i < node.arity(); ++i) moves = moves || moving.contains(node.operand(i).id());
    if (!moves || gives_truth(node.op())) continue;
    std::array<Expr, 3> rates;
    for (int i = 0; i < node.arity(); ++i) rates[i] = rate(node.operand(i));
    moving[node.id()] = rate_of(node, rates);
  }
  std::vector<Expr> results;
  for (const Expr formula : formulas) results.push_back(rate(formula));
  return results;
}

std::vector<Expr> rounding_scales(const std::vector<Expr>& formulas) {
  std::unordered_map<int, Expr> scales;
  for (const Expr node : plain_nodes_of(formulas)) {
    const auto of = [&](int operand) { return scales.at(node.operand(operand).id()); };
    if (gives_truth(node.op())) continue;
    Expr scale = abs(node);
    switch (node.op()) {
      case Op::negate:
      case Op::abs: scale = of(0); break;
      case Op::add:
      case Op::subtract: scale = of(0) + of(1); break;
      case Op::multiply: scale = max(of(0) * abs(node.operand(1)), abs(node.operand(0)) * of(1)); break;
      case Op::divide: scale = max(of(0), abs(node) * of(1)) * abs(1 / node.operand(1)); break;
      case Op::where: scale = where(node.operand(0), of(1), of(2)); break;
      default:
        if (node.arity() == 1) scale = max(abs(slope(node)) * of(0), scale);
    }
    scales[node.id()] = scale;
  }
  std::vector<Expr> results;
  for (const Expr formula : formulas) results.push_back(scales.at(formula.id()));
  return results;
}

}  // namespace fluvia::expr
