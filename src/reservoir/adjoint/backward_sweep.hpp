#pragma once

#include "reservoir/adjoint/cell_adjoint.hpp"
#include "reservoir/adjoint/trajectory.hpp"
#include "reservoir/adjoint/well_adjoint.hpp"

namespace fluvia::reservoir {

/// The discrete adjoint of a finished run. It takes each time step apart in the reverse order of
/// `Simulator::step`, and moves the simulator back through its states as it goes.
class BackwardSweep {
 public:
  /// `model` is the one that the simulator solves.
  BackwardSweep(const Case& model, Simulator& simulator, Trajectory& trajectory, Observer& observer,
                const std::set<InputPlane>& wanted, double linear_reduction, run::PhaseTimes& phases);

  /// The bars of the wanted inputs, for these bars of the curves. `after_step` gets the steps that are left.
  Inputs run(const Curves& slopes, const std::function<void(int)>& after_step);
  long long linear_iterations() const { return linear_iterations_; }

 private:
  const std::shared_ptr<const FieldState>& in_force(int step) const {
    return observer_.steps()[step].in_force;
  }
  /// Puts the simulator where `step` begins, with the first heads. Returns whether a well starts afresh.
  bool begin(int step);
  void linearize(int step);
  void take_marginal_yields(int well, Amounts amounts);
  void solve_for_multipliers(int step);
  void pull_back_equations(int step);
  void pull_back_beginning(int step);
  void pull_back_heads(int step);
  void pull_back_start();
  void collect_factors(int step);
  void collect_limits(int step, const std::vector<WellReport>& reports);

  const Case& model_;
  Cells& cells_;
  WellOperator& wells_;
  Equations& equations_;
  Trajectory& trajectory_;
  Observer& observer_;
  double linear_reduction_;
  run::PhaseTimes& phases_;
  CellAdjoint cell_adjoint_;
  WellAdjoint well_adjoint_;
  linalg::LinearSolver linear_;
  device::Buffer<double> multipliers_;
  device::Buffer<double> next_multipliers_;
  double next_inverse_step_ = 0;
  std::vector<WellReport> reports_;
  Sums field_bars_{};  ///< Of the sums before the step, through the limits on reservoir rates.
  Inputs bars_;
  long long linear_iterations_ = 0;
  int fewest_iterations_ = 0;  ///< Of a solve since the coarse matrices were renewed.
  int lost_iterations_ = 4;
};

}  // namespace fluvia::reservoir
