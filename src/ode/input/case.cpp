#include "ode/input/case.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::ode {

std::vector<expr::Expr> Dynamics::finished(const std::vector<expr::Expr>& written) const {
  std::vector<std::pair<expr::Expr, expr::Expr>> used;
  for (const expr::Expr node : expr::nodes_of(written)) {
    const auto found = std::ranges::lower_bound(constants, node.id(), {},
                                                [](const auto& entry) { return entry.first.id(); });
    if (found != constants.end() && found->first == node) used.push_back(*found);
  }
  return substitute(with_limits(written, used, epsilon), used);
}

std::vector<expr::Expr> Dynamics::without_nudges(const std::vector<expr::Expr>& formulas) const {
  std::vector<std::pair<expr::Expr, expr::Expr>> zeros;
  for (const Quantity& nudge : nudges) zeros.emplace_back(nudge.formula, graph->constant(0));
  return substitute(formulas, zeros);
}

const State& Dynamics::add_counter(std::string name, double initial) {
  while (std::ranges::count(states, name, &State::name) > 0 || sweep.place_of(name)) name += "_";
  return states.emplace_back(State{.name = name,
                                   .variable = graph->variable(fmt::format("y[{}]", states.size())),
                                   .rate = graph->constant(0),
                                   .initial = graph->constant(initial),
                                   .kind = State::Kind::counter});
}

}  // namespace fluvia::ode
