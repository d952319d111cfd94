#pragma once

#include "ode/kernels/interpolant.hpp"
#include "ode/kernels/newton.hpp"
#include "ode/kernels/shifted_matrix.hpp"

namespace fluvia::ode {

/// One step of the three-stage Radau IIA method. In the eigenvectors of its table, Newton's system falls
/// into a real and a complex one (Hairer and Wanner, Solving Ordinary Differential Equations II, IV.8).
template <class Spec, class Lane>
class RadauStep {
  using Method = typename Spec::Method;
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  using Stages = Array<Vector, 3>;
  static constexpr int n = Spec::states;

 public:
  FLUVIA_FN void attempt(const System<Spec, Lane>& system, const Real& h, Mask wanted,
                         Trial<Spec, Lane>& trial) {
    const Real rate = 1 / h;
    const Real g = entry<typename Method::Eigenvalues, 0, 0, Scalar>() * rate;
    const Real p = entry<typename Method::Eigenvalues, 0, 1, Scalar>() * rate;
    const Real q = entry<typename Method::Eigenvalues, 0, 2, Scalar>() * rate;
    const auto jacobian = jacobian_of(system);
    const ShiftedMatrix<Spec, Lane> real_matrix(system, jacobian, {{g}});
    const ShiftedMatrix<Spec, Lane, 2> complex_matrix(system, jacobian, {{p, q}});

    z_ = {};
    trial.y = system.y;
    NewtonProgress<Lane> newton(wanted, system.rtol);
    while (newton.goes_on()) {
      const Stages w = transformed<typename Method::InverseTransform>(z_);
      Stages change = transformed<typename Method::InverseTransform>(slopes(system, h));
      Array<Real, 2 * n> pair;
      for (int i = 0; i < n; ++i) {
        change[0][i] -= g * w[0][i];
        pair[i] = change[1][i] - (p * w[1][i] - q * w[2][i]);
        pair[n + i] = change[2][i] - (q * w[1][i] + p * w[2][i]);
      }
      const Mask solved = real_matrix.solve(system, change[0], newton.open()) &&
                          complex_matrix.solve(system, pair, newton.open());
      for (int i = 0; i < n; ++i) {
        change[1][i] = pair[i];
        change[2][i] = pair[n + i];
      }
      change = transformed<typename Method::Transform>(change);
      for (int i = 0; i < n; ++i) {
        for (int s = 0; s < 3; ++s) set_if(newton.open(), z_[s][i], z_[s][i] + change[s][i]);
        trial.y[i] = system.y[i] + z_[2][i];
      }
      const Vector weights = system.weights(trial.y);
      Real size = 0;
      for (int s = 0; s < 3; ++s) size = max(size, mean_square(change[s], weights));
      newton.record(size, solved);
    }

    trial.solved = newton.converged();
    system.rates(system.t + h, trial.y, trial.f);
    if constexpr (Spec::controller != Controller::fixed) {
      Vector difference;
      for (int i = 0; i < n; ++i)
        difference[i] = system.f[i] + rate * weighted<typename Method::Error, 0, 3>(z_, i);
      trial.solved = trial.solved && real_matrix.solve(system, difference, trial.solved);
      trial.error = mean_square(difference, system.weights(trial.y));
      include_interpolation_error(system, h, z_, real_matrix, wanted, trial);
    }
  }

  FLUVIA_FN const auto& dense_stages(const System<Spec, Lane>& /*system*/, const Real& /*h*/) const {
    return z_;
  }

 private:
  FLUVIA_FN Stages slopes(const System<Spec, Lane>& system, const Real& h) const {
    Stages f;
    unrolled<0, 3>([&](auto s) {
      Vector y;
      for (int i = 0; i < n; ++i) y[i] = system.y[i] + z_[s.value][i];
      system.rates(system.t + entry<typename Method::C, 0, decltype(s)::value, Scalar>() * h, y, f[s.value]);
    });
    return f;
  }

  template <class Table>
  FLUVIA_FN static Stages transformed(const Stages& from) {
    Stages to;
    unrolled<0, 3>([&](auto s) {
      for (int i = 0; i < n; ++i) to[s.value][i] = weighted<Table, decltype(s)::value, 3>(from, i);
    });
    return to;
  }

  Stages z_;  ///< Each stage's increment of y.
};

}  // namespace fluvia::ode
