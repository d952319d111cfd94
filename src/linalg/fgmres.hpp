#pragma once

#include "comm/communicator.hpp"
#include "device/buffer.hpp"
#include "device/module.hpp"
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
  /// A preconditioner and a product. It need hold no matrix.
  class System {
   public:
    virtual ~System() = default;
    /// Where `apply` takes its vector from.
    virtual View<float> input() = 0;
    /// Preconditions the input into `z`, and writes the product with that to `w`.
    virtual void apply(View<float> z, View<double> w) = 0;
    /// Whether vectors have ghosts, which `reset_ghosts` then makes zero.
    virtual bool has_ghosts() { return false; }
    virtual void reset_ghosts(View<double>) {}
  };

  struct Goal {
    double reduction;
    int max_iterations;
  };

  /// `module` must include linalg/kernels/krylov.hpp. `size` counts this rank's unknowns.
  Fgmres(device::Module& module, const comm::Communicator& ranks, int size, int restart);

  /// Frees its memory until the next solve.
  void release_basis();

  SolveResult solve(System& system, View<const double> right_side, View<double> x, const Goal& goal);

 private:
  using Column = Array<double, max_basis_size>;
  class LeastSquares;

  View<double> direction(int k) { return directions_.view().slice(k * stride_, size_); }
  Basis<const double> directions(int first, int count) const;
  /// Makes direction `count` from `w`, and returns its products with the earlier ones and its norm.
  Column orthogonalize(View<const double> w, int count);
  Column extend_basis(System& system, int k, double norm);

  void allocate_basis();

  device::Module& module_;
  comm::Communicator ranks_;
  int restart_;
  int size_;
  int stride_;
  device::Buffer<double> directions_;
  device::Buffer<float> preconditioned_;
  device::Buffer<double> products_;

  device::Kernel<Project> project_{module_};
  device::Kernel<Orthogonalize> orthogonalize_{module_};
  device::Kernel<Normalize> normalize_{module_};
  device::Kernel<Combine<float>> combine_preconditioned_{module_};
  device::Kernel<Combine<double>> combine_directions_{module_};
};

}  // namespace fluvia::linalg
