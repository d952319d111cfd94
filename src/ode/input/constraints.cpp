#include "ode/input/constraints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include "expr/derivative.hpp"

namespace fluvia::ode {
namespace {

using expr::Expr;

/// A constraint's derivatives by the algebraic states, by their indices.
using ConstraintRow = std::map<int, Expr>;

/// Ranks the candidates for a pivot. One that is fixed for a run is safer than one that moves, and may pass
/// 0.
class PivotJudge {
 public:
  explicit PivotJudge(const Dynamics& model) {
    for (int k = 0; k < model.sweep.width(); ++k) moves_[model.input(k).id()] = false;
  }

  std::pair<int, double> merit(Expr entry) {
    if (const std::optional<double> value = entry.value()) return {2, std::abs(*value)};
    if (!moves_.contains(entry.id())) {
      for (const Expr node : expr::nodes_of({entry})) {
        bool moves = node.op() == expr::Op::variable;
        for (int i = 0; i < node.arity(); ++i) moves = moves || moves_.at(node.operand(i).id());
        moves_.try_emplace(node.id(), moves);
      }
    }
    return {moves_.at(entry.id()) ? 0 : 1, 1};
  }

 private:
  std::unordered_map<int, bool> moves_;
};

void eliminate(ConstraintRow& row, const ConstraintRow& pivot_row, int pivot) {
  if (!row.contains(pivot)) return;
  const Expr factor = row.extract(pivot).mapped() / pivot_row.at(pivot);
  for (const auto& [column, entry] : pivot_row) {
    if (column == pivot) continue;
    const Expr before = row.try_emplace(column, entry.graph().constant(0)).first->second;
    const Expr after = row[column] = before - factor * entry;
    const bool cancels =
        after.value() && std::abs(*after.value()) <= 1e-13 * std::abs(before.value().value_or(0));
    if (cancels) row.erase(column);
  }
}

}  // namespace

void assign_constraints(const std::vector<Constraint>& constraints, Dynamics& model) {
  std::unordered_map<int, int> unknowns;  // By the id of the variable.
  for (int i = 0; i < std::ssize(model.states); ++i) {
    if (model.states[i].kind == State::Kind::algebraic) unknowns[model.states[i].variable.id()] = i;
  }
  std::map<int, ConstraintRow> rows;
  for (int k = 0; k < std::ssize(constraints); ++k) {
    const Expr residual = model.without_nudges({constraints[k].residual})[0];
    ConstraintRow& row = rows[k];
    for (const Expr node : expr::nodes_of({residual})) {
      if (!unknowns.contains(node.id())) continue;
      if (const Expr slope = derivative(residual, node); !slope.is(0)) row[unknowns.at(node.id())] = slope;
    }
  }
  PivotJudge judge(model);
  while (!rows.empty()) {
    std::pair<int, int> best;
    std::pair<int, double> best_merit = {-1, 0};
    for (const auto& [k, row] : rows) {
      if (row.empty()) {
        throw InputError(
            constraints[k].where,
            "this constraint determines no unknown that the others leave open. Either it repeats them, or "
            "the index is above 1; then write its derivative by time in its place");
      }
      for (const auto& [column, entry] : row) {
        if (const auto merit = judge.merit(entry); merit > best_merit) {
          best = {k, column};
          best_merit = merit;
        }
      }
    }
    const auto [k, pivot] = best;
    const ConstraintRow pivot_row = rows.extract(k).mapped();
    for (auto& entry : rows) eliminate(entry.second, pivot_row, pivot);
    model.states[pivot].rate = constraints[k].residual;
    model.states[pivot].rate_name = constraints[k].name;
    model.pivot_order.push_back(pivot);
  }
}

}  // namespace fluvia::ode
