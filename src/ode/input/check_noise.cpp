#include "ode/input/check_noise.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/bounds.hpp"
#include "expr/derivative.hpp"

namespace fluvia::ode {

void check_noise(const formats::TomlValue& section, const Case& problem) {
  const Dynamics& model = problem.model;
  if (!model.pivot_order.empty()) section.fail("cannot drive a model with constraints");
  std::vector<expr::Expr> rates;
  std::vector<expr::Expr> noiseless;
  for (const State& state : model.states) {
    rates.push_back(state.rate);
    noiseless.push_back(state.initial);
  }
  for (const Event& event : model.events) {
    noiseless.push_back(event.condition);
    for (const auto& reset : event.resets) noiseless.push_back(reset.second);
  }
  for (const Quantity& quantity : problem.outputs.saved) noiseless.push_back(quantity.formula);
  for (const Summary& summary : problem.outputs.summaries.variables)
    noiseless.push_back(summary.quantity.formula);
  std::ranges::copy_if(expr::nodes_of(rates), std::back_inserter(noiseless),
                       [](expr::Expr node) { return expr::jumps(node.op()); });
  for (int k = 0; k < model.noise.count; ++k)
    std::ranges::copy(derivatives(rates, model.input(model.noise_input(k))), std::back_inserter(noiseless));
  const std::vector<expr::Expr> nodes = expr::nodes_of(noiseless);
  for (int k = 0; k < model.noise.count; ++k) {
    if (std::ranges::count(nodes, model.input(model.noise_input(k))) == 0) continue;
    const formats::TomlValue name = section["names"].items()[k];
    name.fail(
        fmt::format("is white noise, which can only multiply a term of a rate, as in dx = -x + 0.1 * x * {}",
                    name.text()));
  }
}

}  // namespace fluvia::ode
