#include "cfd/output/fields.hpp"

#include <algorithm>

namespace fluvia::cfd {
namespace {

template <int n>
void convert(const Gas<double>& gas, std::span<const double> row, std::vector<double>& result) {
  constexpr int dimension = n - 2;
  const Flow<double, n> flow(gas, tabulate<n>([&](int v) { return row[v]; }));
  for (int d = 0; d < dimension; ++d) result[d + 1] = flow.velocity[d];
  result[n - 1] = flow.pressure;
  if (row.size() == n) return;
  const Slopes<double, n> slopes(flow, tabulate<dimension * n>([&](int k) { return row[n + k]; }));
  for (int axis = 0; axis < dimension; ++axis) {
    for (int d = 0; d < dimension; ++d)
      result[n + (d + 1) * dimension + axis] = flow.volume * slopes.velocity[axis][d];
    result[n + (n - 1) * dimension + axis] =
        (gas.gamma - 1) * slopes.internal_energy[axis] + flow.pressure * flow.volume * row[n + axis * n];
  }
}

Formulas inputs_of(const Variables& variables) {
  Formulas inputs = variables.primitive;
  for (const Formulas& more : {variables.gradient, variables.position, {variables.time}})
    inputs.insert(inputs.end(), more.begin(), more.end());
  return inputs;
}

}  // namespace

void to_named_order(const Case& model, std::span<const double> row, bool primitive,
                    std::vector<double>& result) {
  const int n = model.variable_count();
  result.assign(row.begin(), row.end());
  for (int k = 0; k < std::ssize(row) - n; ++k) result[n + k % n * (n - 2) + k / n] = row[n + k];
  if (primitive) (n == 4 ? convert<4> : convert<5>)(model.gas, row, result);
}

Dense sample(Solver& solver, Solver::Field field, const Probe& probe) {
  Dense row;
  solver.visit(
      field, probe.group, [&](int, const Dense& values) { row = probe.weights * values; },
      std::span(&probe.element, 1));
  return row;
}

FieldFormulas::FieldFormulas(const Case& model, const Formulas& formulas)
    : model_(model),
      count_(static_cast<int>(formulas.size())),
      evaluate_(formulas, inputs_of(model.variables)) {
  for (const expr::Expr node : expr::nodes_of(formulas)) {
    if (std::ranges::count(model.variables.gradient, node) > 0) field_ = Solver::Field::gradient;
  }
}

Dense FieldFormulas::operator()(const Dense& values, const Points& positions, double time) {
  const int dimension = model_.mesh.dimension;
  Dense results(values.rows, count_);
  std::vector<double> inputs;
  for (int p = 0; p < values.rows; ++p) {
    to_named_order(model_, values.row(p), true, inputs);
    inputs.resize(model_.variables.primitive.size() + model_.variables.gradient.size());
    inputs.insert(inputs.end(), positions[p].begin(), positions[p].begin() + dimension);
    inputs.push_back(time);
    std::ranges::copy(evaluate_(inputs), &results(p, 0));
  }
  return results;
}

void FieldFormulas::visit(Solver& solver, double time, const std::vector<PointSet>& rules,
                          const Region& region,
                          const std::function<void(std::span<const double>, double)>& visitor) {
  solver.prepare(field_, time);
  for (int g = 0; g < std::ssize(model_.groups); ++g) {
    const Discretisation& method = model_.groups[g];
    const PointSet& rule = rules[g];
    const Mapping::Sites sites = method.mapping.sites(rule.points);
    const bool collocated = rule.points == method.operators.basis.nodes();
    const Dense to_rule = method.operators.basis.at(rule.points);
    solver.visit(field_, g, [&](int element, const Dense& values) {
      const Dense nodes = model_.mesh.coordinates(model_.mesh.groups[g], element);
      const auto metrics = method.mapping.metrics(sites, nodes);
      const Points x = Mapping::positions(sites, nodes);
      const Dense results = (*this)(collocated ? values : to_rule * values, x, time);
      for (int p = 0; p < results.rows; ++p) {
        if (region.has_point(g, solver.share().groups[g].origins[element], x[p]))
          visitor(results.row(p), rule.weights[p] * metrics[p].determinant);
      }
    });
  }
}

}  // namespace fluvia::cfd
