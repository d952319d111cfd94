#pragma once

#include "cfd/scheme/block_jacobi.hpp"
#include "linalg/fgmres.hpp"

namespace fluvia::cfd {

/// Newton's method for x = base + step * shape * rate(x, time), without a stored Jacobian (Knoll and Keyes,
/// J. Comput. Phys. 193 (2004) 357). Set the public members, `evaluate`, and then `iterate`.
class Newton : private linalg::Fgmres::System {
 public:
  /// How far `x` is from solving the equation.
  struct Imbalance {
    double norm = INFINITY;  ///< The root mean square. It is not finite if `x` is not physical.
    double in_tolerances = INFINITY;
    double mass = 0;
    double lacking_mass = 0;
  };

  struct Iteration {
    linalg::SolveResult linear;
    double share = 0;       ///< Of the change that was taken. It is 0 if none lowered the imbalance.
    bool rounding = false;  ///< Whether the change was too small to tell from rounding.
  };

  Newton(Vectors& vectors, run::StateSet& state);

  /// Gives each element the step that the solver's last `measure_pace` has found for it.
  void take_local_steps();
  /// Finds the rate and the imbalance at `x`. The solver is then ready to book the outflow.
  const Imbalance& evaluate();
  /// Builds the preconditioner there.
  void precondition();
  /// Moves `x`, and evaluates it.
  Iteration iterate();

  const Imbalance& imbalance() const { return imbalance_; }
  const Vector& rate() const { return rate_; }
  /// What `precondition` costs, in iterations of FGMRES.
  double setup_cost() const;
  long long evaluations() const { return evaluations_; }
  long long newton_iterations() const { return newton_iterations_; }
  long long krylov_iterations() const { return krylov_iterations_; }

  Vector x;
  Vector base;
  double time = 0;
  double step = 0;

 private:
  View<float> input() override { return input_; }
  void apply(View<float> z, View<double> w) override;
  /// The product of the Jacobian with `z`, whose largest magnitude is `largest`.
  void multiply(View<const float> z, double largest, View<double> product);
  /// The kernels' results, of which the first `sums` are added up over the ranks and the rest maximised.
  std::array<double, imbalance_sums> totals(int sums, int count);
  double mean_of(double sum) const;

  Vectors& vectors_;
  Solver& solver_;
  const NewtonOptions& options_;
  Vector rate_, lack_, change_, start_, shape_, volumes_, tolerances_, totals_;
  device::Buffer<float> input_;
  Imbalance imbalance_;
  long long evaluations_ = 0;
  long long newton_iterations_ = 0;
  long long krylov_iterations_ = 0;

  std::optional<BlockJacobi> preconditioner_;
  linalg::Fgmres krylov_;
  device::Kernel<ShapeSteps> shape_steps_{vectors_.module()};
  device::Kernel<FindImbalance> find_imbalance_{vectors_.module()};
  device::Kernel<MeasureChange> measure_change_{vectors_.module()};
  device::Kernel<MeasureDirection> measure_direction_{vectors_.module()};
  device::Kernel<DifferenceRates> difference_rates_{vectors_.module()};
};

}  // namespace fluvia::cfd
