#include "ode/scheme/switches.hpp"

#include <algorithm>
#include <unordered_set>

#include "expr/bounds.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using expr::Op;

/// The ids of those of `nodes` that depend on any of `variables`.
std::unordered_set<int> dependents(const std::vector<Expr>& nodes, const std::vector<Expr>& variables) {
  std::unordered_set<int> ids;
  for (const Expr variable : variables) ids.insert(variable.id());
  for (const Expr node : nodes) {
    for (int i = 0; i < node.arity(); ++i) {
      if (ids.contains(node.operand(i).id())) ids.insert(node.id());
    }
  }
  return ids;
}

/// Formulas that jump where a function of time does, or where it leaves a flat part that a long step could
/// take for the whole.
std::vector<Expr> marks_of(Expr node) {
  const auto beyond = [&](double level) {
    return std::vector{node.operand(0) < -level, level < node.operand(0)};
  };
  switch (node.op()) {
    case Op::abs: return {node.operand(0) < 0};
    case Op::min:
    case Op::max: return {node.operand(0) < node.operand(1)};
    case Op::exp:
    case Op::cosh: return beyond(30);
    case Op::tanh: return beyond(15);
    case Op::erf: return beyond(5);
    default: return expr::jumps(node.op()) ? std::vector{node} : std::vector<Expr>();
  }
}

/// The states that are clocks, with a constant rate and no reset, as functions of time. A stimulus may be
/// timed by one.
std::vector<std::pair<Expr, Expr>> clocks_of(const Model& model, double start) {
  std::unordered_set<int> swept;
  for (int k = 0; k < model.sweep.width(); ++k) swept.insert(model.input(k).id());
  const auto changes = [&](Expr node) { return node.op() == Op::variable && !swept.contains(node.id()); };
  std::unordered_set<int> reset;
  for (const Event& event : model.events) {
    for (const auto& entry : event.resets) reset.insert(entry.first.id());
  }
  std::vector<std::pair<Expr, Expr>> clocks;
  for (const State& state : model.states) {
    if (reset.contains(state.variable.id()) ||
        std::ranges::any_of(expr::nodes_of({state.rate, state.initial}), changes))
      continue;
    clocks.emplace_back(state.variable, state.initial + state.rate * (model.time() - start));
  }
  return clocks;
}

bool is_costly(Op op) { return op == Op::divide || op == Op::pow || (op >= Op::sqrt && op <= Op::erf); }

}  // namespace

SmoothModel hold_switches(const Model& model, double start) {
  SmoothModel smooth;
  std::vector<Expr> states;
  for (const State& state : model.states) {
    states.push_back(state.variable);
    smooth.rates.push_back(state.rate);
  }
  std::vector<Expr> watched = smooth.rates;
  for (const Event& event : model.events) watched.push_back(event.condition);
  watched = substitute(watched, clocks_of(model, start));
  std::copy_n(watched.begin(), states.size(), smooth.rates.begin());
  const std::vector<Expr> nodes = nodes_of(watched);
  const auto of_state = dependents(nodes, states);
  const auto of_time = dependents(nodes, {model.time()});

  std::vector<Expr> marks;
  for (const Expr node : nodes) {
    if (!of_time.contains(node.id()) || of_state.contains(node.id())) continue;
    for (const Expr mark : marks_of(node)) marks.push_back(mark);
  }
  smooth.may_switch = may_jump(marks, model.time(), model.graph->variable("until"));

  std::vector<std::pair<Expr, Expr>> replacements;
  for (const Expr node : nodes_of(smooth.rates)) {
    if (of_state.contains(node.id())) continue;
    if (of_time.contains(node.id()) ? !expr::jumps(node.op()) : !is_costly(node.op())) continue;
    const Expr input = model.input(model.inputs() + static_cast<int>(smooth.held.size()));
    replacements.emplace_back(node, gives_truth(node.op()) ? 0 < input : input);
    smooth.held.push_back(node);
  }
  smooth.rates = substitute(smooth.rates, replacements);
  return smooth;
}

}  // namespace fluvia::ode
