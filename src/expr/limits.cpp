#include "expr/limits.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>

#include "expr/derivative.hpp"
#include "expr/evaluator.hpp"

// A quotient is removable if its numerator vanishes at a simple root of its denominator. That is tried by
// numbers, at one point in general position, so it does not matter how the two are written.

namespace fluvia::expr {
namespace {

/// A product, taken apart.
struct Factors {
  std::vector<Expr> above;
  std::vector<Expr> below;
  bool negative = false;
  int room = 24;  ///< For how many more operations. Shared subexpressions could make it endless.

  void add(Expr factor, bool inverted) {
    const Op op = factor.op();
    if ((op != Op::multiply && op != Op::divide && op != Op::negate) || room-- <= 0) {
      (inverted ? below : above).push_back(factor);
      return;
    }
    add(factor.operand(0), inverted);
    if (op == Op::negate) {
      negative = !negative;
    } else {
      add(factor.operand(1), inverted != (op == Op::divide));
    }
  }

  Expr product(Graph& graph) const {
    Expr result = graph.constant(negative ? -1 : 1);
    for (const Expr factor : above) result = result * factor;
    for (const Expr factor : below) result = result / factor;
    return result;
  }
};

/// A formula with the same root, on which Newton's method does not stall.
Expr straightened(Expr formula) {
  switch (formula.op()) {
    case Op::sin:
    case Op::tan:
    case Op::sinh:
    case Op::tanh:
    case Op::atan:
    case Op::erf:
    case Op::expm1:
    case Op::log1p: return formula.operand(0);
    case Op::log: return formula.operand(0) - 1;
    case Op::add:
    case Op::subtract: break;
    default: return formula;
  }
  const Expr a = formula.operand(0);
  const Expr b = formula.operand(1);
  if (a.op() != Op::exp && b.op() != Op::exp) return formula;
  const auto logarithm = [&](Expr side) {
    if (side.op() == Op::exp) return side.operand(0);
    return log(formula.op() == Op::add ? -side : side);
  };
  return logarithm(a) - logarithm(b);
}

/// The point in general position, with one node moved.
struct Probe {
  Expr node;
  double value;
};

class LimitFinder {
 public:
  LimitFinder(const std::vector<std::pair<Expr, Expr>>& constants, double epsilon) : epsilon_(epsilon) {
    for (const auto& [variable, value] : constants) constants_[variable.id()] = *value.value();
  }

  Expr mended(Expr product) {
    Factors factors;
    factors.add(product, false);
    bool changed = false;
    std::erase_if(factors.below, [&](Expr denominator) {
      for (Expr& numerator : factors.above) {
        if (const std::optional<Expr> quotient = removable(numerator, denominator)) {
          numerator = *quotient;
          return changed = true;
        }
      }
      return false;
    });
    return changed ? factors.product(product.graph()) : product;
  }

 private:
  double general_value(Expr node) const {
    const auto found = constants_.find(node.id());
    return found != constants_.end() ? found->second
                                     : 0.6 + 0.37 * std::fmod(node.id() * std::numbers::phi, 1);
  }

  /// A function from the value of `node` to those of `formulas`.
  auto along(Expr node, const std::vector<Expr>& formulas) const {
    std::vector<Expr> inputs = {node};
    std::vector<double> values = {0};
    for (const Expr other : nodes_of(formulas)) {
      if (other.op() != Op::variable || other == node) continue;
      inputs.push_back(other);
      values.push_back(general_value(other));
    }
    return [evaluate = Evaluator(formulas, inputs), values](double value) mutable {
      values[0] = value;
      return evaluate(values);
    };
  }

  /// What a root may be sought along: variables, and what steps from one value to another. A constant counts
  /// only if the denominator is near 0 as it stands.
  std::vector<Expr> handles(Expr denominator) const {
    std::vector<Expr> free;
    std::vector<Expr> fixed;
    for (const Expr node : plain_nodes_of({denominator})) {
      const Op op = node.op();
      if (op == Op::variable || op == Op::where || op == Op::floor || op == Op::ceil)
        (constants_.contains(node.id()) ? fixed : free).push_back(node);
    }
    if (!fixed.empty()) {
      const auto found =
          along(fixed[0], {denominator, rounding_scales({denominator})[0]})(general_value(fixed[0]));
      if (std::abs(found[0]) <= 1e-3 * found[1] + 1e-9) free.insert(free.end(), fixed.begin(), fixed.end());
    }
    constexpr std::size_t most_handles = 8;
    if (free.size() > most_handles) free.resize(most_handles);
    return free;
  }

  const std::vector<Probe>& roots_of(Expr denominator) {
    const auto [entry, added] = roots_.try_emplace(denominator.id());
    if (!added) return entry->second;
    const Expr straight = straightened(denominator);
    for (const Expr node : handles(denominator)) {
      auto evaluate = along(node, {straight, derivative(straight, node)});
      double value = general_value(node);
      for (int iteration = 0; iteration < 30 && std::isfinite(value); ++iteration) {
        const std::vector<double> found = evaluate(value);
        value -= found[0] / found[1];
      }
      if (std::isfinite(value)) entry->second.push_back({node, value});
    }
    return entry->second;
  }

  /// Whether a formula passes through 0 at the probe, without a kink.
  bool vanishes(Expr formula, const Probe& probe, bool must_cross) const {
    const Expr slope = derivative(formula, probe.node);
    if (slope.is(0)) return false;
    auto evaluate =
        along(probe.node, {formula, rounding_scales({formula})[0], slope, derivative(slope, probe.node)});
    const double nudge = 1e-7 * std::max(std::abs(probe.value), 1e-3);
    const std::vector<double> at = evaluate(probe.value);
    const double before = evaluate(probe.value - nudge)[2];
    const double after = evaluate(probe.value + nudge)[2];
    const bool smooth =
        std::abs(after - before - 2 * nudge * at[3]) <= 1e-2 * (std::abs(after) + std::abs(before));
    return std::abs(at[0]) <= 1e-9 * at[1] + 1e-20 * std::abs(at[2]) && smooth &&
           (!must_cross || before * after > 0);
  }

  /// The quotient of the two mean slopes between here and the root, wherever that agrees with the plain
  /// quotient to within the rounding of the latter.
  Expr limit_along(Expr numerator, Expr denominator, Expr node) const {
    const std::vector<Expr> slopes = derivatives({numerator, denominator}, node);
    const std::vector<Expr> bends = derivatives(slopes, node);
    const std::vector<Expr> scales = rounding_scales({numerator, denominator});
    const Expr halfway = 0.5 * denominator / slopes[1];
    const Expr series = (slopes[0] - bends[0] * halfway) / (slopes[1] - bends[1] * halfway);
    const Expr rounding = 2 * epsilon_ * (scales[0] + abs(series) * scales[1]);
    return apply(Op::limit, abs(series * denominator - numerator) <= rounding, series,
                 numerator / denominator);
  }

  std::optional<Expr> removable(Expr numerator, Expr denominator) {
    if (numerator.value() || denominator.value()) return {};
    if (numerator == denominator) return numerator.graph().constant(1);
    const auto [entry, added] = quotients_.try_emplace({numerator.id(), denominator.id()});
    if (!added) return entry->second;
    for (const Probe& root : roots_of(denominator)) {
      if (vanishes(numerator, root, false) && vanishes(denominator, root, true))
        return entry->second = limit_along(numerator, denominator, root.node);
    }
    return {};
  }

  double epsilon_;
  std::map<int, double> constants_;
  std::map<int, std::vector<Probe>> roots_;
  std::map<std::pair<int, int>, std::optional<Expr>> quotients_;
};

}  // namespace

std::vector<Expr> with_limits(const std::vector<Expr>& formulas,
                              const std::vector<std::pair<Expr, Expr>>& constants, double epsilon) {
  LimitFinder finder(constants, epsilon);
  return rewrite(formulas, [&](Expr /*node*/, Expr rebuilt) {
    return rebuilt.op() == Op::multiply || rebuilt.op() == Op::divide ? finder.mended(rebuilt) : rebuilt;
  });
}

}  // namespace fluvia::expr
