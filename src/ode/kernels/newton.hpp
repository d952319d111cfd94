#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Follows a simplified Newton iteration in each lane, and ends it by the size of its corrections and
/// their rate of decay (Hairer and Wanner, Solving Ordinary Differential Equations II, IV.8).
template <class Lane>
class NewtonProgress {
  using Scalar = typename Lane::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;

 public:
  FLUVIA_FN NewtonProgress(Mask wanted, Scalar rtol)
      : goal_(max(Scalar(0.01F), 4 * epsilon<Scalar>() / rtol)), open_(wanted) {}

  FLUVIA_FN bool goes_on() const { return iterations_ < max_iterations && any(open_); }
  FLUVIA_FN Mask open() const { return open_; }
  FLUVIA_FN Mask converged() const { return converged_; }

  /// `solved` tells where the correction can be trusted.
  FLUVIA_FN void record(const Real& mean_square_correction, Mask solved) {
    const Real size = sqrt(mean_square_correction);
    Mask small = size <= goal_;
    Mask shrinking = is_finite(size);
    if (iterations_++ > 0) {
      shrinking = size < previous_;
      small = small || size * size <= goal_ * (previous_ - size);
    }
    converged_ = converged_ || (open_ && solved && small);
    open_ = open_ && solved && shrinking && !small;
    previous_ = size;
  }

 private:
  static constexpr int max_iterations = 10;

  Scalar goal_;
  int iterations_ = 0;
  Real previous_ = 0;
  Mask open_;
  Mask converged_ = false;
};

}  // namespace fluvia::ode
