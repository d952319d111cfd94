#include "cfd/scheme/prelude.hpp"

#include <fmt/core.h>

#include "cfd/scheme/initial_states.hpp"
#include "cfd/scheme/stepper.hpp"

namespace fluvia::cfd {
namespace {

/// The solver's solution, at the points of a higher order.
ElementStates raised(Solver& solver, const std::vector<Discretisation>& higher) {
  auto states = std::make_shared<std::vector<std::vector<Dense>>>(higher.size());
  for (int g = 0; g < std::ssize(higher); ++g) {
    const Dense to_higher = solver.model().groups[g].operators.basis.at(higher[g].operators.basis.nodes());
    solver.visit(Solver::Field::solution, g,
                 [&](int, const Dense& values) { (*states)[g].push_back(to_higher * values); });
  }
  return [states](int group, int element) { return (*states)[group][element]; };
}

}  // namespace

void settle_at_lower_orders(Solver& solver, const std::function<void(const std::string&)>& say) {
  const Case& model = solver.model();
  const Prelude& prelude = model.prelude;
  if (prelude.groups.empty()) return;
  Case lower = model;
  lower.requests = {};
  lower.timing.end = model.timing.start + prelude.duration;
  lower.timing.steady_tolerance = prelude.tolerance;
  ElementStates states;
  for (std::size_t k = 0; k < prelude.groups.size(); ++k) {
    lower.order = prelude.first_order + static_cast<int>(k);
    lower.groups = prelude.groups[k];
    run::StateSet state;
    Solver coarse(lower, solver.share(), solver.device(), solver.precision(),
                  k == 0 ? initial_states(lower) : states, state);
    Stepper stepper(coarse, state);
    stepper.complete(state, 0);
    coarse.start(false);
    while (stepper.time() < lower.timing.end && !stepper.is_steady()) {
      stepper.step(lower.timing.end);
      if (stepper.steps() % lower.requests.check_every == 0) coarse.require_finite(stepper.time());
    }
    coarse.require_finite(stepper.time());
    say(fmt::format("Order {}: the residual fell to {:.1e} of its largest in {} steps", lower.order,
                    stepper.residual_fall(), stepper.steps()));
    states = raised(coarse, k + 1 < prelude.groups.size() ? prelude.groups[k + 1] : model.groups);
  }
  solver.assign(states);
}

}  // namespace fluvia::cfd
