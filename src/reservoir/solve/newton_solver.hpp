#pragma once

#include <functional>
#include "linalg/linear_solver.hpp"
#include "reservoir/solve/equations.hpp"

namespace fluvia::reservoir {

struct NewtonOptions {
  int max_iterations = 20;
  double cell_tolerance = 1e-2;  ///< CNV: any cell's error over the step, as a saturation.
  /// Cells with this share of the pore volume may exceed that, up to `relaxed_cell_tolerance`.
  double relaxed_share = 0.03;
  double relaxed_cell_tolerance = 1;
  double balance_tolerance = 1e-6;  ///< Each component's net error over the step, by the whole pore volume.
  /// Each component's net error since the start, by what has entered and left of it.
  double flow_tolerance = 1e-4;
  double max_pressure_change = 0.3;
  double max_saturation_change = 0.2;
  double linear_reduction = 1e-2;
  /// Iterations after convergence. One keeps results from jumping by the tolerances when the count changes.
  int extra_iterations = 0;
  linalg::SolverOptions linear;
};

struct NewtonResult {
  bool converged = false;
  int iterations = 0;
  const char* failure = "";
};

/// A step's imbalance, against what keeps the whole run within `flow_tolerance`.
struct BookEntry {
  double excess = 0;  ///< At most 1 if the run stays within it.
  double use = 0;     ///< Over the step's even share of it.
};

class NewtonSolver {
 public:
  NewtonSolver(const Case& model, Cells& cells, Equations& equations, linalg::Border* wells,
               const NewtonOptions& options, run::StateSet& state, run::PhaseTimes& phases);

  /// Takes the cells to the end of the step that the equations have begun. The first guess goes on for
  /// `extrapolation` times the change over the last step.
  NewtonResult solve(const Tuning& tuning, double extrapolation,
                     const std::function<BookEntry(const Imbalance&)>& check_books);

  /// Takes up the matrix as it stands, and sets up the multigrid if that is due.
  void prepare_linear_solver();

  const NewtonOptions& options() const { return options_; }

  long long iterations() const { return iterations_; }
  long long linear_iterations() const { return linear_iterations_; }
  long long multigrid_setups() const { return multigrid_setups_; }
  linalg::LinearSolver& linear_solver() { return linear_; }

 private:
  /// The largest of the errors over their tolerances.
  double error_of(const Imbalance& imbalance) const;
  /// What to ask of the linear solver, if the residual must shrink by `error`.
  double linear_reduction(double error) const;
  bool solve_linear_system(bool first, double reduction);

  Cells& cells_;
  Equations& equations_;
  NewtonOptions options_;
  run::PhaseTimes& phases_;
  double pore_volume_;  ///< Against which the tolerances hold.
  double round_off_;    ///< Of a sum of amounts over all cells.
  linalg::LinearSolver linear_;
  device::Buffer<double> solution_;
  long long iterations_ = 0;
  long long linear_iterations_ = 0;
  long long multigrid_setups_ = 0;
  int coarse_age_ = 0;
};

}  // namespace fluvia::reservoir
