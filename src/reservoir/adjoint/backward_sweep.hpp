#pragma once

#include <functional>
#include <optional>
#include <set>

#include "linalg/linear_solver.hpp"
#include "reservoir/adjoint/aquifer_adjoint.hpp"
#include "reservoir/adjoint/surroundings_adjoint.hpp"
#include "reservoir/adjoint/trajectory.hpp"
#include "reservoir/adjoint/well_sweep.hpp"

namespace fluvia::reservoir {

/// The discrete adjoint of a finished run. It takes each time step apart in the reverse order of
/// `Simulator::step`, and moves the simulator back through its states as it goes. A number's bar is its
/// adjoint: the derivative of the objective by it.
class BackwardSweep {
 public:
  /// `model` is the one that the simulator solves.
  BackwardSweep(const Case& model, Simulator& simulator, Trajectory& trajectory, Observer& observer,
                const std::set<InputPlane>& wanted, double linear_reduction, run::PhaseTimes& phases);

  /// The bars of the wanted inputs, for these bars of the curves. `after_step` gets the steps that are left.
  Inputs run(const Curves& slopes, const std::function<void(int)>& after_step);

  long long linear_iterations() const { return linear_iterations_; }

 private:
  const StepRecord& record(int step) const { return observer_.steps()[step]; }
  /// Through all that is read from the cells and the wells once a step has ended.
  ReportBars pull_back_reports(int step, const Curves& slopes);
  void move_to_start(int step);
  void linearize(int step);
  void solve_for_multipliers(int step);
  void pull_back_equations(int step, const ReportBars& reported);
  void pull_back_start(const Curves& slopes);

  const Case& model_;
  Simulator& simulator_;
  Cells& cells_;
  Equations& equations_;
  Trajectory& trajectory_;
  Observer& observer_;
  double linear_reduction_;
  run::PhaseTimes& phases_;
  Inputs bars_;
  CellAdjoint cell_adjoint_;
  WellSweep wells_;
  std::optional<AquiferAdjoint> aquifers_;
  std::optional<SurroundingsAdjoint> surroundings_;
  linalg::LinearSolver linear_;
  device::Buffer<double> multipliers_;
  device::Buffer<double> next_multipliers_;
  double next_inverse_step_ = 0;
  long long linear_iterations_ = 0;
  int fewest_iterations_ = 0;  ///< Of a solve since the coarse matrices were renewed.
  int lost_iterations_ = 4;
};

}  // namespace fluvia::reservoir
