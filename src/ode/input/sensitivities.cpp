#include "ode/input/sensitivities.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "expr/bounds.hpp"
#include "expr/derivative.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;
using Direction = std::vector<std::pair<Expr, Expr>>;

std::string derivative_name(const std::string& name, const Quantity& by) {
  return fmt::format("d{}/d{}", name, by.name);
}

/// For each jump that the rates or the events may make, a formula that passes 0 there.
std::vector<Expr> jump_margins(const Dynamics& model) {
  std::vector<Expr> formulas;
  for (const State& state : model.states) formulas.push_back(state.rate);
  for (const Event& event : model.events) formulas.push_back(event.condition);
  std::vector<Expr> margins;
  for (const Expr node : expr::plain_nodes_of(formulas)) {
    if (!expr::jumps(node.op())) continue;
    const Expr first = node.operand(0);
    margins.push_back(gives_truth(node.op()) ? first - node.operand(1) : first - floor(first + 0.5));
  }
  return margins;
}

/// How a jump moves depends on the speed of what it reads, and an algebraic state has no rate.
void refuse_algebraic_jumps(const Dynamics& model, std::vector<Expr> formulas, const Location& where) {
  for (const Event& event : model.events) {
    for (const auto& reset : event.resets) formulas.push_back(reset.second);
  }
  std::set<int> read;
  for (const Expr node : expr::nodes_of(formulas)) read.insert(node.id());
  for (const State& state : model.states) {
    if (state.kind != State::Kind::algebraic || !read.contains(state.variable.id())) continue;
    throw InputError(
        where,
        fmt::format("sensitivities cannot pass an event or a switch that reads the algebraic unknown {}",
                    state.name));
  }
}

/// The derivative of a jump's time along each direction, from the margin that is nearest to 0 in time (Galan,
/// Feehery and Barton 1999). If none is within the `window`, the jump is at a fixed time.
std::vector<Expr> jump_shifts(const Dynamics& model, const std::vector<Expr>& margins,
                              const std::vector<Direction>& directions) {
  expr::Graph& graph = *model.graph;
  Direction flow = {{model.time(), graph.constant(1)}};
  for (int i = 0; i < std::ssize(model.states); ++i)
    flow.emplace_back(model.states[i].variable, graph.variable(fmt::format("f[{}]", i)));
  const std::vector<Expr> speeds = derivatives_along(margins, flow);
  std::vector<Expr> shifts;
  for (const Direction& direction : directions) {
    const std::vector<Expr> changes = derivatives_along(margins, direction);
    Expr nearest = graph.variable("window");
    Expr shift = graph.constant(0);
    for (std::size_t k = 0; k < margins.size(); ++k) {
      if (speeds[k].is(0)) continue;
      const Expr distance = abs(margins[k] / speeds[k]);
      shift = where(distance < nearest, -changes[k] / speeds[k], shift);
      nearest = where(distance < nearest, distance, nearest);
    }
    shifts.push_back(shift);
  }
  return shifts;
}

/// Applies `change` to all formulas of a case at once.
template <class Change>
void change_formulas(Case& problem, const Change& change) {
  std::vector<Expr*> places;
  for (State& state : problem.model.states) places.insert(places.end(), {&state.rate, &state.initial});
  for (Event& event : problem.model.events) {
    places.push_back(&event.condition);
    for (auto& reset : event.resets) places.push_back(&reset.second);
  }
  for (Expr& shift : problem.model.jump_shifts) places.push_back(&shift);
  for (Quantity& quantity : problem.outputs.saved) places.push_back(&quantity.formula);
  for (Summary& summary : problem.outputs.summaries.variables) places.push_back(&summary.quantity.formula);
  for (expr::Scope::Meaning& term : problem.model.terms) places.push_back(&term.formula);
  std::vector<Expr> formulas;
  for (const Expr* place : places) formulas.push_back(*place);
  formulas = change(formulas);
  for (std::size_t k = 0; k < places.size(); ++k) *places[k] = formulas[k];
}

}  // namespace

void add_sensitivities(Case& problem, const Location& where) {
  Dynamics& model = problem.model;
  if (model.nudges.empty()) return;
  const std::vector<State> own = model.states;
  const std::vector<Event> events = model.events;
  const std::vector<Quantity> saved = problem.outputs.saved;
  std::map<int, int> places;  // Of the states, by the id of their variable.
  std::vector<Expr> formulas;
  for (const State& state : own) {
    places[state.variable.id()] = static_cast<int>(places.size());
    formulas.insert(formulas.end(), {state.rate, state.initial});
  }
  for (const Quantity& quantity : saved) formulas.push_back(quantity.formula);

  std::vector<Direction> directions;
  for (const Quantity& nudge : model.nudges) {
    Direction& direction = directions.emplace_back();
    for (std::size_t i = 0; i < own.size(); ++i)
      direction.emplace_back(own[i].variable,
                             model.graph->variable(fmt::format("y[{}]", directions.size() * own.size() + i)));
    direction.emplace_back(nudge.formula, model.graph->constant(1));
  }
  const std::vector<Expr> margins = jump_margins(model);
  refuse_algebraic_jumps(model, margins, where);
  model.jump_shifts = jump_shifts(model, margins, directions);

  for (int k = 0; k < std::ssize(directions); ++k) {
    const Quantity& nudge = model.nudges[k];
    Direction& direction = directions[k];
    const std::vector<Expr> changes = derivatives_along(formulas, direction);
    auto change = changes.begin();
    for (std::size_t i = 0; i < own.size(); ++i, change += 2) {
      model.states.push_back({.name = derivative_name(own[i].name, nudge),
                              .variable = direction[i].second,
                              .rate = change[0],
                              .initial = change[1],
                              .kind = own[i].kind});
      model.states.back().rate_name = "the rate of " + model.states.back().name;
      model.terms.push_back({model.states.back().rate_name, change[0], where});
      problem.stepping.atol.push_back(problem.stepping.atol[i]);
      problem.stepping.least_atol.push_back(problem.stepping.least_atol[i]);
    }
    for (const Quantity& quantity : saved)
      problem.outputs.saved.push_back({derivative_name(quantity.name, nudge), *change++});
    // During a jump, the sensitivities are those of the state at the moving time of the jump.
    direction.emplace_back(model.time(), model.input(model.shift_input(k)));
    for (std::size_t e = 0; e < events.size(); ++e) {
      for (const auto& [state, value] : events[e].resets)
        model.events[e].resets.emplace_back(direction[places.at(state.id())].second,
                                            derivatives_along({value}, direction)[0]);
    }
  }
  change_formulas(problem, [&](const std::vector<Expr>& all) { return model.without_nudges(all); });
}

}  // namespace fluvia::ode
