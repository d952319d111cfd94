#pragma once

#include <optional>

#include "reservoir/adjoint/cell_adjoint.hpp"
#include "reservoir/adjoint/feedback.hpp"

namespace fluvia::reservoir {

/// The wells' part of the backward sweep. It repeats the events on each step's tape, from the last to the
/// first, and pulls back through them.
class WellSweep {
 public:
  /// It adds the bars of factors and limits to `bars`.
  WellSweep(const Case& model, Simulator& simulator, const Observer& observer, CellAdjoint& cells,
            Inputs& bars);

  linalg::Border& border() { return device_; }

  /// Adds to the demands on a step what the wells of the step after it have taken from its end.
  void add_demands(int step, Demands& demands);
  /// Those on the sums before the first step.
  const Sums& field_bars() const { return lagged_.field; }
  QuantityValues& quantity_bars() { return lagged_.quantities; }

  // For each step, in this order. The first three need the cells at its end, and the last at its start.
  /// Adds the wells' flows to the equations.
  void linearize(int step, const SystemView& system);
  /// Adds what these bars, and those from later steps, give the cells' unknowns.
  void pull_back_reports(const WellOutputs& reported);
  void pull_back_end(View<const double> multipliers);
  void pull_back_start();

 private:
  const StepRecord& record() const { return observer_.steps()[step_]; }
  /// Solves the wells as the event did, and so linearises them.
  std::vector<WellReport> repeat(const WellEvent& event);
  void take_marginal_yields(const WellEvent& event);
  /// Repeats the event, and sets up its coordination and its feedback.
  void coordinate(const WellEvent& event);
  /// From the bars that the wells' limits have without the feedback, and from the network's later ones.
  Feedback::Bars close_feedback(const std::vector<double>& limit_bars) const;
  void forget_network_bars();

  /// Through the solution that has just been repeated, to all seeds and inputs.
  void pull_back_solution(const WellEvent& event, const std::vector<WellReport>& reports,
                          const WellOutputs& outputs, View<const double> multipliers = {});
  void pull_back_heads(const WellEvent& event);
  void pull_back_potentials(const WellEvent& event);
  void collect_factors(const WellInputs& inputs);
  void collect_limit(int well, const WellEvent& event, const WellReport& report, double bar);

  const Case& model_;
  Simulator& simulator_;
  WellSystem& system_;
  const WellLayout& layout_;
  const Observer& observer_;
  CellAdjoint& cells_;
  std::vector<double>& factor_bars_;
  std::vector<double>& limit_bars_;
  WellAdjoint device_;
  Summary water_cuts_;

  int step_ = 0;
  std::vector<WellReport> reports_;  ///< Of the event that is coordinated.
  std::optional<Coordination> coordination_;
  std::optional<Feedback> feedback_;  ///< Empty if no limit follows the rates.

  // The bars that wait for an earlier event.
  WellOutputs outputs_;               ///< Of the last solution under all limits.
  WellInputs heads_;                  ///< Of the last heads, with the top densities.
  std::vector<double> network_bars_;  ///< Of the tubing-head pressures of the last balance.
  std::vector<double> highest_cut_bars_;
  LaggedBars lagged_;
};

}  // namespace fluvia::reservoir
