#include "ode/scheme/watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>

#include "expr/bounds.hpp"
#include "expr/derivative.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using expr::Op;
using expr::Range;

/// How a node depends on the time and the states.
struct Dependence {
  enum Kind {
    fixed,
    single,
    combined,
    nonlinear
  };  ///< `single` and `combined` are linear in one or in several.

  Kind kind = fixed;
  Expr variable;          ///< That of `single`.
  bool may_turn = false;  ///< Whether it can have a sharp extreme while its variables run straight.
};

/// Finds the signals that some formulas need, and the ranges of those formulas from the signals'.
class SignalTable {
 public:
  explicit SignalTable(const Dynamics& model) : graph_(*model.graph) {
    known_[model.time().id()] = {Dependence::single, model.time()};
    for (const State& state : model.states)
      known_[state.variable.id()] = {Dependence::single, state.variable};
  }

  const std::vector<Expr>& list() const { return list_; }

  const Dependence& dependence(Expr formula) {
    if (!known_.contains(formula.id())) {
      for (const Expr node : expr::nodes_of({formula})) {
        if (!known_.contains(node.id())) known_[node.id()] = classify(node);
      }
    }
    return known_.at(formula.id());
  }
  bool moves(Expr formula) { return dependence(formula).kind != Dependence::fixed; }

  /// The formula's value at the `"first"` or the `"last"` point.
  Expr at(const char* end, Expr formula) {
    std::vector<std::pair<Expr, Expr>> replacements;
    std::unordered_set<int> needed = {formula.id()};
    const std::vector<Expr> nodes = expr::nodes_of({formula});
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
      if (!needed.contains(node->id()) || !moves(*node)) continue;
      if (node->op() == Op::variable || dependence(*node).kind == Dependence::combined) {
        replacements.emplace_back(*node, input(end, index_of(*node)));
        continue;
      }
      for (int i = 0; i < node->arity(); ++i) needed.insert(node->operand(i).id());
    }
    return expr::substitute({formula}, replacements)[0];
  }

  Range range(Expr formula) {
    const Expr seen = at("first", formula);
    return bounds_.of(seen);
  }

  Expr may_change(Expr formula) {
    const Expr seen = at("first", formula);
    return bounds_.may_change(seen);
  }

  /// Of the formula's slope times the length of the part.
  Range slope_range(Expr formula) {
    const Expr seen = at("first", formula);
    std::vector<std::pair<Expr, Expr>> direction;
    for (const Expr node : expr::nodes_of({seen})) {
      if (slopes_.contains(node.id())) direction.emplace_back(node, slopes_.at(node.id()));
    }
    return bounds_.of(expr::derivatives_along({seen}, direction)[0]);
  }

 private:
  Expr input(const char* array, int k) const { return graph_.variable(fmt::format("{}[{}]", array, k)); }

  int index_of(Expr signal) {
    const auto [entry, added] = places_.try_emplace(signal.id(), static_cast<int>(list_.size()));
    const int k = entry->second;
    if (!added) return k;
    list_.push_back(signal);
    bounds_.add(input("first", k), {input("low", k), input("high", k)});
    bounds_.add(input("least", k), {input("least", k), input("most", k)});
    slopes_[input("first", k).id()] = input("least", k);
    return k;
  }

  Dependence classify(Expr node) const {
    Dependence result;
    int moving = 0;
    for (int i = 0; i < node.arity(); ++i) {
      const Dependence& operand = known_.at(node.operand(i).id());
      if (operand.kind == Dependence::fixed) continue;
      const bool another = moving++ > 0 && operand.variable != result.variable;
      result = {std::max({result.kind, operand.kind, another ? Dependence::combined : Dependence::single}),
                operand.variable, result.may_turn || operand.may_turn};
    }
    if (moving == 0) return result;
    const Op op = node.op();
    const bool scaled = (op == Op::multiply && moving == 1) ||
                        (op == Op::divide && known_.at(node.operand(1).id()).kind == Dependence::fixed);
    if (op != Op::add && op != Op::subtract && op != Op::negate && !scaled)
      result.kind = Dependence::nonlinear;
    const bool turns = op == Op::sin || op == Op::cos || op == Op::cosh || op == Op::pow || op == Op::abs;
    result.may_turn = result.may_turn || turns || (op == Op::multiply && moving == 2);
    return result;
  }

  expr::Graph& graph_;
  std::map<int, Dependence> known_;
  std::vector<Expr> list_;
  std::map<int, int> places_;   ///< In the list, by a signal's id.
  std::map<int, Expr> slopes_;  ///< By the id of a signal's first value.
  expr::Bounds bounds_;
};

/// What a jump happens at: a comparison's difference, or the argument of `floor` or `ceil`.
Expr margin_of(Expr jump) {
  return gives_truth(jump.op()) ? jump.operand(0) - jump.operand(1) : jump.operand(0);
}

/// A condition changes once at most if only one of its jumps can change, and that one's margin is monotone.
Expr may_change_twice(Expr condition, SignalTable& signals) {
  expr::Graph& graph = condition.graph();
  // Two sides that move together have a narrow difference.
  condition = expr::rewrite({condition}, [&](Expr /*node*/, Expr rebuilt) {
    const bool compares = expr::jumps(rebuilt.op()) && gives_truth(rebuilt.op());
    return compares ? apply(rebuilt.op(), margin_of(rebuilt), graph.constant(0)) : rebuilt;
  })[0];
  const auto is_jump = [&](Expr node) { return expr::jumps(node.op()) && signals.moves(node); };
  Expr one = graph.constant(0);
  Expr twice = graph.constant(0);
  for (const Expr node : expr::plain_nodes_of({condition})) {
    if (!is_jump(node)) continue;
    const Expr margin = margin_of(node);
    const Range slope = signals.slope_range(margin);
    const Expr continuous = signals.range(margin).is_bounded();
    Expr changes = signals.may_change(node);
    Expr once = continuous && (0 <= slope.low || slope.high <= 0);
    if (!gives_truth(node.op())) {
      once = once && signals.range(node).high - signals.range(node).low <= 1;
    } else if (std::ranges::none_of(expr::plain_nodes_of({margin}), is_jump)) {
      // The mean value theorem gives a closer bound on a short part.
      changes = changes && !(continuous && slope.magnitude().high < abs(signals.at("first", margin)));
    }
    twice = twice || (changes && (one || !once));
    one = one || changes;
  }
  return twice && signals.may_change(condition);
}

/// Whether a function's `argument` sweeps too far through the zone within `reach` of 0, outside which the
/// function is flat or huge. It may go `width` at the centre, and further in the tails.
Expr sweeps(Expr argument, double reach, double width, SignalTable& signals) {
  const Range range = signals.range(argument);
  return width + 0.5 * range.magnitude().low < min(range.high, reach) - max(range.low, -reach);
}

bool is_square(Expr node) { return node.op() == Op::multiply && node.operand(0) == node.operand(1); }

/// Whether a node is a power other than a low whole one. Those up to the 16th are products of squares.
bool is_high_power(Expr node) {
  const auto is_fourth = [](Expr other) {
    return std::ranges::any_of(std::array{other, other.op() == Op::multiply ? other.operand(0) : other,
                                          other.op() == Op::multiply ? other.operand(1) : other},
                               is_square);
  };
  return node.op() == Op::pow ||
         (is_square(node) && is_square(node.operand(0)) && is_fourth(node.operand(0).operand(0)));
}

/// A step sees a pulse or a front if it takes no more than a few widths of it at once.
Expr may_hide_pulse(Expr node, SignalTable& signals) {
  const Expr never = node.graph().constant(0);
  if (node.arity() == 0 || !signals.moves(node)) return never;
  const auto end = [&](const char* which, Expr formula) { return abs(signals.at(which, formula)); };
  constexpr double most_hidden = 4;  // Of an extreme inside the step, over the values at its ends.
  switch (node.op()) {
    case Op::exp:
    case Op::expm1:
    case Op::cosh:
    case Op::sinh: return sweeps(node.operand(0), 30, 2, signals);
    case Op::atan: return sweeps(node.operand(0), 30, 1, signals);
    case Op::tanh: return sweeps(node.operand(0), 15, 1, signals);
    case Op::erf: return sweeps(node.operand(0), 5, 1, signals);
    case Op::divide: {
      // A resonance or a Hill function: a constant, and a term that comes down to it.
      const Expr below = node.operand(1);
      if (below.op() != Op::add && below.op() != Op::subtract) return never;
      if (!signals.dependence(below).may_turn ||
          (signals.moves(below.operand(0)) && signals.moves(below.operand(1))))
        return never;
      const Expr least = signals.range(below).magnitude().low;
      return 0 < least && most_hidden * least < min(end("first", below), end("last", below));
    }
    default: break;
  }
  if (!is_high_power(node)) return never;
  const Expr base = node.op() == Op::pow ? node.operand(0) : node.operand(0).operand(0).operand(0);
  if (signals.moves(base) && !signals.dependence(base).may_turn) return never;
  const Range range = signals.range(node);
  return range.is_bounded() &&
         most_hidden * max(end("first", node), end("last", node)) + 1e-30 < range.magnitude().high;
}

}  // namespace

Watch plan_watch(const Case& problem, const SmoothModel& smooth) {
  const Dynamics& model = problem.model;
  SignalTable signals(model);
  Watch watch{.may_change_twice = model.graph->constant(0), .may_hide_pulse = model.graph->constant(0)};
  for (const Event& event : model.events)
    watch.may_change_twice = watch.may_change_twice || may_change_twice(event.condition, signals);
  for (std::size_t k = 0; k < smooth.state_switches.size(); ++k) {
    watch.may_change_twice =
        watch.may_change_twice || (!smooth.loose[k] && may_change_twice(smooth.state_switches[k], signals));
  }
  if (problem.stepping.controller != Controller::fixed) {
    std::vector<Expr> formulas(smooth.rates.begin(), smooth.rates.begin() + model.own_states());
    formulas.insert(formulas.end(), smooth.summarised.begin(), smooth.summarised.end());
    for (const Expr node : plain_nodes_of(formulas))
      watch.may_hide_pulse = watch.may_hide_pulse || may_hide_pulse(node, signals);
    // The error control knows nothing of a wave that is only summarised.
    for (const Expr node : plain_nodes_of(smooth.summarised)) {
      if ((node.op() != Op::sin && node.op() != Op::cos) || !signals.moves(node)) continue;
      const Range phase = signals.range(node.operand(0));
      watch.may_hide_pulse = watch.may_hide_pulse || (phase.is_bounded() && 8 < phase.high - phase.low);
    }
  }
  watch.signals = signals.list();
  return watch;
}

}  // namespace fluvia::ode
