#pragma once

#include "linalg/cpr.hpp"
#include "linalg/kernels/krylov.hpp"

namespace fluvia::linalg {

struct SolveResult {
  int iterations = 0;
  double reduction = 1;  ///< The residual's norm over that of the right side; NaN after a breakdown.
};

/// Restarted flexible GMRES (Saad 1993) in double precision. Vectors stay on the device; each iteration
/// sends one column of the Hessenberg matrix to the host, which is its only wait on one rank. The ghosts
/// of all directions are zero, so that products need no mask.
class Fgmres {
 public:
  Fgmres(device::Device& device, BlockMatrix& matrix, Border* border, int restart);

  struct Goal {
    double reduction;
    int max_iterations;
    bool pressure_stage;
  };

  /// Frees its memory until the next solve.
  void release_basis();

  SolveResult solve(Cpr& preconditioner, View<const double> right_side, View<double> x, const Goal& goal);

 private:
  using Column = Array<double, max_basis_size>;
  class LeastSquares;

  View<double> direction(int k) { return directions_.view().slice(k * stride_, size_); }
  Basis<const double> directions(int first, int count) const;
  /// Makes direction `count` from `w`, and returns its products with the earlier ones and its norm.
  Column orthogonalize(View<const double> w, int count);
  Column extend_basis(Cpr& preconditioner, int k, double norm, bool pressure_stage);

  void allocate_basis();

  BlockMatrix& matrix_;
  Border* border_;
  int restart_;
  int size_;
  int stride_;
  device::Buffer<double> directions_;
  device::Buffer<float> preconditioned_;
  device::Buffer<double> products_;

  device::Module module_;
  device::Kernel<MultiplyAndKeep> multiply_{module_};
  device::Kernel<Project> project_{module_};
  device::Kernel<Orthogonalize> orthogonalize_{module_};
  device::Kernel<Normalize> normalize_{module_};
  device::Kernel<Combine<float>> combine_preconditioned_{module_};
  device::Kernel<Combine<double>> combine_directions_{module_};
};

}  // namespace fluvia::linalg
