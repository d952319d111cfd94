#pragma once

#include "ode/kernels/interpolant.hpp"
#include "ode/kernels/newton.hpp"
#include "ode/kernels/shifted_matrix.hpp"

namespace fluvia::ode {

/// One step of a stiffly accurate method with an explicit first stage and one value on the diagonal.
template <class Spec, class Lane>
class DiagonallyImplicitStep {
  using Method = typename Spec::Method;
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  static constexpr int n = Spec::states;
  static constexpr int last = Method::stages - 1;

 public:
  FLUVIA_FN void attempt(const System<Spec, Lane>& system, const Real& h, Mask wanted,
                         Trial<Spec, Lane>& trial) {
    constexpr auto inverse_gamma = static_cast<Scalar>(1 / Method::A::at[1][1]);
    const Real rate = 1 / h;
    const Real shift = inverse_gamma * rate;
    const ShiftedMatrix<Spec, Lane> matrix(system, jacobian_of(system), {{shift}});
    Vector z;  // A stage's increment of y.
    Vector known;
    for (int i = 0; i < n; ++i) k_[0][i] = h * system.f[i];

    unrolled<1, last + 1>([&](auto stage) {
      constexpr int s = decltype(stage)::value;
      for (int i = 0; i < n; ++i) {
        known[i] = weighted<typename Method::A, s, s>(k_, i);
        if constexpr (s == 1) {
          z[i] = 0;
        } else {
          constexpr auto stretch = static_cast<Scalar>(Method::C::at[0][s] / Method::C::at[0][s - 1]);
          z[i] *= stretch;
        }
      }
      const Real t = system.t + entry<typename Method::C, 0, s, Scalar>() * h;
      trial.solved = solve_stage(system, matrix, shift, t, known, z, wanted && trial.solved);
      // Taking the slope from the stage's equation keeps stiffness from magnifying Newton's error.
      for (int i = 0; i < n; ++i) k_[s][i] = inverse_gamma * (z[i] - known[i]);
    });

    for (int i = 0; i < n; ++i) {
      trial.y[i] = system.y[i] + z[i];
      trial.f[i] = rate * k_[last][i];
    }
    if constexpr (Spec::controller != Controller::fixed) {
      // Shampine's filter, which bounds the estimate for stiff components.
      for (int i = 0; i < n; ++i) z[i] = shift * weighted<typename Method::Error, 0, last + 1>(k_, i);
      trial.solved = trial.solved && matrix.solve(system, z, trial.solved);
      trial.error = mean_square(z, system.weights(trial.y));
      include_interpolation_error(system, h, k_, matrix, wanted, trial);
    }
  }

  FLUVIA_FN const auto& dense_stages(const System<Spec, Lane>& /*system*/, const Real& /*h*/) const {
    return k_;
  }

 private:
  /// Solves shift (z - known) = f(t, y + z), from the guess in `z`.
  FLUVIA_FN static Mask solve_stage(const System<Spec, Lane>& system, const ShiftedMatrix<Spec, Lane>& matrix,
                                    const Real& shift, const Real& t, const Vector& known, Vector& z,
                                    Mask wanted) {
    NewtonProgress<Lane> newton(wanted, system.rtol);
    Vector y;
    for (int i = 0; i < n; ++i) y[i] = system.y[i] + z[i];
    while (newton.goes_on()) {
      Vector correction;
      system.rates(t, y, correction);
      for (int i = 0; i < n; ++i) correction[i] -= shift * (z[i] - known[i]);
      const Mask solved = matrix.solve(system, correction, newton.open());
      for (int i = 0; i < n; ++i) {
        set_if(newton.open(), z[i], z[i] + correction[i]);
        y[i] = system.y[i] + z[i];
      }
      newton.record(mean_square(correction, system.weights(y)), solved);
    }
    return newton.converged();
  }

  Array<Vector, Method::stages> k_;
};

}  // namespace fluvia::ode
