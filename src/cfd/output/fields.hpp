#pragma once

#include "cfd/scheme/solver.hpp"
#include "expr/evaluator.hpp"

namespace fluvia::cfd {

/// From a row that `Solver::visit` gives, the variables and then any gradients, by variable and then by axis.
void to_named_order(const Case& model, std::span<const double> row, bool primitive,
                    std::vector<double>& result);

/// One row, at a probe that is this rank's. The field must have been prepared.
Dense sample(Solver& solver, Solver::Field field, const Probe& probe);

/// Evaluates formulas of the position, the time, the primitive variables and their gradients.
class FieldFormulas {
 public:
  FieldFormulas(const Case& model, const Formulas& formulas);

  /// What the formulas need.
  Solver::Field field() const { return field_; }
  /// A row for each of `values`, and a column for each formula.
  Dense operator()(const Dense& values, const Points& positions, double time);
  /// Calls `visitor(results, volume)` at this rank's points of a rule for each group that lie in `region`.
  void visit(Solver& solver, double time, const std::vector<PointSet>& rules, const Region& region,
             const std::function<void(std::span<const double>, double)>& visitor);

 private:
  const Case& model_;
  Solver::Field field_ = Solver::Field::solution;
  int count_;
  expr::Evaluator evaluate_;
};

}  // namespace fluvia::cfd
