#pragma once

#include <vector>

#include "reservoir/kernels/step_error.hpp"
#include "reservoir/solve/equations.hpp"
#include "reservoir/solve/step_control.hpp"
#include "reservoir/solve/stream_trend.hpp"
#include "reservoir/state/balance.hpp"

namespace fluvia::reservoir {

/// What the length of the time steps has cost a run so far, as shares of the field's totals.
struct TimeErrors {
  double totals = 0;  ///< Of the worst total.
  double rates = 0;   ///< Of the worst rate, integrated over time.
};

/// Estimates the error of each implicit Euler step. Such a step takes the rates at its end for the whole of
/// it, and so errs by half its length times their change. That holds for the rates of wells and of cells
/// alike.
class StepError {
 public:
  StepError(const Cells& cells, const Equations& equations, const Balance& balance, double tolerance,
            run::StateSet& state);

  /// Whether the next step needs `restart`.
  bool is_interrupted() const { return interrupted_ != 0; }
  /// The wells have changed, so that the rates of the last step say nothing of the next.
  void interrupt() { interrupted_ = 1; }
  /// Takes the wells as they start the next step.
  void restart(WellSurvey wells) { before_ = std::move(wells); }

  /// Judges a converged step, which ends with these wells. Totals are foreseen for `horizon` seconds.
  /// It changes the device's state, so a step that is then rejected must be rolled back.
  StepVerdict judge(double step, double horizon, WellSurvey wells);
  /// Takes up the step that was judged last.
  void accept();

  /// Of the step that was judged last.
  const CellChange& cell_change() const { return change_; }
  TimeErrors estimate() const;

 private:
  /// For each component: what is produced, then what is injected.
  using ByStream = std::vector<double>;

  void measure_cells();
  void measure_wells();
  double cell_error(double horizon) const;
  double well_error(double horizon) const;
  StreamTrend trend_of(std::size_t stream) const;
  /// What the errors of each stream are held against, if `to_come` is added to its total.
  ByStream stream_scales(const ByStream& to_come) const;

  const Cells& cells_;
  const Equations& equations_;
  const Balance& balance_;
  double tolerance_;
  int components_;

  WellSurvey before_;
  int interrupted_ = 1;
  device::Buffer<float> cell_rates_;
  std::vector<double> cell_paths_;  ///< For each cargo, the sum of the sizes of all changes so far.
  ByStream net_errors_;
  ByStream gross_errors_;
  ByStream decline_times_;  ///< Over the last step.

  double step_ = 0;
  WellSurvey after_;
  CellChange change_{};
  ByStream rates_;
  ByStream well_errors_;   ///< The sum of the sizes of the wells' errors.
  ByStream field_errors_;  ///< Their sum.

  device::Buffer<CellChange> measured_;
  device::Module module_{cells_.device(), "step_error", {"reservoir/kernels/step_error.hpp"}};
  device::Kernel<MeasureCellChange> measure_{module_};
};

}  // namespace fluvia::reservoir
