#include "ode/scheme/switches.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>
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

/// The switch at a node, if it has one.
std::optional<Expr> switch_at(Expr node) {
  switch (node.op()) {
    case Op::abs: return node.operand(0) < 0;
    case Op::min: return node.operand(0) < node.operand(1);
    case Op::max: return node.operand(1) < node.operand(0);
    default: return expr::jumps(node.op()) ? std::optional(node) : std::nullopt;
  }
}

/// The states that are clocks, with a constant rate and no reset, as functions of time. A stimulus may be
/// timed by one.
std::vector<std::pair<Expr, Expr>> clocks_of(const Dynamics& model, double start) {
  std::unordered_set<int> swept;
  for (int k = 0; k < model.sweep.width(); ++k) swept.insert(model.input(k).id());
  const auto changes = [&](Expr node) { return node.op() == Op::variable && !swept.contains(node.id()); };
  std::unordered_set<int> reset;
  for (const Event& event : model.events) {
    for (const auto& entry : event.resets) reset.insert(entry.first.id());
  }
  std::vector<std::pair<Expr, Expr>> clocks;
  // A sensitivity is no clock, since it may jump at any switch.
  for (const State& state : std::span(model.states).first(model.own_states())) {
    if (reset.contains(state.variable.id()) ||
        std::ranges::any_of(expr::nodes_of({state.rate, state.initial}), changes))
      continue;
    clocks.emplace_back(state.variable, state.initial + state.rate * (model.time() - start));
  }
  return clocks;
}

/// A node whose switch has the value `held`, unless it is `loose`.
Expr holding(Expr node, Expr held, Expr loose) {
  if (node.op() == Op::floor || node.op() == Op::ceil) return where(loose, node, held);
  const Expr on = (loose && *switch_at(node)) || (!loose && 0 < held);
  if (node.op() == Op::abs) return where(on, -node.operand(0), node.operand(0));
  return gives_truth(node.op()) ? on : where(on, node.operand(0), node.operand(1));
}

bool is_costly(Op op) { return op == Op::divide || op == Op::pow || (op >= Op::sqrt && op <= Op::erf); }

}  // namespace

SmoothModel hold_switches(const Case& problem) {
  const Dynamics& model = problem.model;
  const Summaries& summaries = problem.outputs.summaries;
  std::vector<Expr> states;
  std::vector<Expr> formulas;
  for (const State& state : model.states) {
    states.push_back(state.variable);
    formulas.push_back(state.rate);
  }
  // A noise changes with every step, as a state does.
  for (int k = 0; k < model.noise.count; ++k) states.push_back(model.input(model.noise_input(k)));
  if (!summaries.sampled) {
    for (const Summary& summary : summaries.variables) formulas.push_back(summary.quantity.formula);
  }
  std::vector<Expr> watched = formulas;
  for (const Event& event : model.events) watched.push_back(event.condition);
  watched = substitute(watched, clocks_of(model, problem.start));
  std::copy_n(watched.begin(), formulas.size(), formulas.begin());
  const auto of_state = dependents(nodes_of(watched), states);
  const auto of_time = dependents(nodes_of(watched), {model.time()});

  SmoothModel smooth;
  std::vector<Expr> time_switches;
  for (const Expr node : plain_nodes_of(watched)) {
    if (!of_time.contains(node.id()) || of_state.contains(node.id())) continue;
    if (const auto found = switch_at(node)) time_switches.push_back(*found);
  }
  smooth.may_switch = may_jump(time_switches, model.time(), model.graph->variable("until"));

  std::unordered_set<int> switching;
  std::unordered_map<int, int> places;  // Among the state switches, by id.
  for (const Expr node : plain_nodes_of(formulas)) {
    const std::optional<Expr> found = switch_at(node);
    // A moving state equals a number for an instant at most.
    if (!found || (of_state.contains(node.id()) && node.op() == Op::equal)) continue;
    // A noisy step that were cut at a switch would lose the rest of its increment, and so drift.
    if (of_state.contains(node.id()) && model.noise.count > 0) continue;
    switching.insert(node.id());
    if (!of_state.contains(node.id()) || !places.emplace(found->id(), smooth.state_switches.size()).second)
      continue;
    smooth.loose.push_back(0 < model.input(model.inputs() + 2 * static_cast<int>(smooth.loose.size()) + 1));
    smooth.state_switches.push_back(*found);
  }

  const int first_held = model.inputs() + 2 * static_cast<int>(smooth.loose.size());
  formulas = rewrite(formulas, [&](Expr node, Expr rebuilt) {
    if (of_state.contains(node.id())) {
      if (!switching.contains(node.id())) return rebuilt;
      const int k = places.at(switch_at(node)->id());
      return holding(rebuilt, model.input(model.inputs() + 2 * k), smooth.loose[k]);
    }
    const bool is_held = of_time.contains(node.id()) ? expr::jumps(node.op()) && switching.contains(node.id())
                                                     : is_costly(node.op()) || node.op() == Op::limit;
    if (!is_held) return rebuilt;
    const Expr input = model.input(first_held + static_cast<int>(smooth.held.size()));
    smooth.held.push_back(node);
    return gives_truth(node.op()) ? 0 < input : input;
  });
  smooth.rates.assign(formulas.begin(), formulas.begin() + std::ssize(model.states));
  smooth.summarised.assign(formulas.begin() + std::ssize(model.states), formulas.end());
  return smooth;
}

}  // namespace fluvia::ode
