#include "cfd/scheme/initial_states.hpp"

#include <fmt/core.h>

#include "cfd/input/earlier_flow.hpp"
#include "expr/evaluator.hpp"

namespace fluvia::cfd {
namespace {

/// The density, velocity and pressure at a point of the element that has that centre.
using InitialFlow = std::function<std::vector<double>(const Point& point, const Point& centre)>;

InitialFlow initial_flow(const Case& model) {
  const int dimension = model.mesh.dimension;
  if (!model.earlier_flow) {
    return
        [dimension, evaluate = expr::Evaluator(model.initial, model.variables.position)](
            const Point& point, const Point&) mutable { return evaluate(std::span(point).first(dimension)); };
  }
  // A point on a face takes the value from its own side.
  return [flow = model.earlier_flow](const Point& point, const Point& centre) {
    return (*flow)(point, point + 1e-6 * (centre - point));
  };
}

}  // namespace

ElementStates initial_states(const Case& model) {
  std::vector<Mapping::Sites> sites;
  std::vector<Dense> projections;
  for (const Discretisation& method : model.groups) {
    const Basis& basis = method.operators.basis;
    sites.push_back(method.mapping.sites(method.initial_rule ? method.initial_rule->points : basis.nodes()));
    projections.push_back(method.initial_rule ? basis.project(*method.initial_rule) : Dense());
  }
  return [&model, sites, projections, flow = initial_flow(model)](int group, int element) {
    const int n = model.variable_count();
    const Points x =
        Mapping::positions(sites[group], model.mesh.coordinates(model.mesh.groups[group], element));
    const Point centre = centroid(x);
    Dense state(static_cast<int>(x.size()), n);
    for (int p = 0; p < state.rows; ++p) {
      const std::vector<double> given = flow(x[p], centre);
      const auto full = conserved<double, 3>(model.gas, given[0],
                                             {{given[1], given[2], n == 5 ? given[3] : 0}}, given[n - 1]);
      if (!(given[0] > 0 && given[n - 1] > 0 && std::isfinite(full[4]))) {
        throw InputError(model.initial_at,
                         fmt::format("[soln-ics] gives rho = {} and p = {} at {}; both must be positive, and "
                                     "the velocity finite",
                                     given[0], given[n - 1], model.mesh.describe(x[p])));
      }
      for (int v = 0; v < n; ++v) state(p, v) = full[v == n - 1 ? 4 : v];
    }
    return model.groups[group].initial_rule ? projections[group] * state : state;
  };
}

}  // namespace fluvia::cfd
