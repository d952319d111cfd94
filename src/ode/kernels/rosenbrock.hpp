#pragma once

#include "ode/kernels/interpolant.hpp"
#include "ode/kernels/shifted_matrix.hpp"

namespace fluvia::ode {

/// One step of a Rosenbrock method: Hairer and Wanner, Solving Ordinary Differential Equations II, (7.25).
template <class Spec, class Lane>
class RosenbrockStep {
  using Method = typename Spec::Method;
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Vector = Array<Real, Spec::states>;
  static constexpr int n = Spec::states;

 public:
  FLUVIA_FN void attempt(const System<Spec, Lane>& system, const Real& h, typename Lane::Mask wanted,
                         Trial<Spec, Lane>& trial) {
    constexpr auto inverse_gamma = static_cast<Scalar>(1 / Method::TimeWeights::at[0][0]);
    const Real rate = 1 / h;
    const ShiftedMatrix<Spec, Lane> matrix(system, jacobian_of(system), {{inverse_gamma * rate}});
    Vector drift;
    if constexpr (!Spec::autonomous) {
      Spec::time_derivative(system.t, system.y, system.p, drift);
      drop_infinite(drift);
    }

    unrolled<0, Method::stages>([&](auto stage) {
      constexpr int s = decltype(stage)::value;
      Vector& k = k_[s];
      if constexpr (s == 0) {
        k = system.f;
      } else {
        for (int i = 0; i < n; ++i) trial.y[i] = weighted<typename Method::A, s, s>(k_, i, system.y[i]);
        system.rates(system.t + entry<typename Method::C, 0, s, Scalar>() * h, trial.y, k);
        for (int i = 0; i < n; ++i) {
          if (!system.is_algebraic(i)) k[i] += rate * weighted<typename Method::Coupling, s, s>(k_, i);
        }
      }
      constexpr auto time_weight = entry<typename Method::TimeWeights, 0, s, Scalar>();
      if constexpr (!Spec::autonomous && time_weight != 0) {
        for (int i = 0; i < n; ++i) k[i] += time_weight * h * drift[i];
      }
      trial.solved = trial.solved && matrix.solve(system, k, wanted && trial.solved);
    });

    Vector difference;
    for (int i = 0; i < n; ++i) {
      trial.y[i] = system.y[i] + weighted<typename Method::B, 0, Method::stages>(k_, i);
      difference[i] = weighted<typename Method::Error, 0, Method::stages>(k_, i);
    }
    system.rates(system.t + h, trial.y, trial.f);
    trial.error = mean_square(difference, system.weights(trial.y));
    include_interpolation_error(system, h, k_, matrix, wanted, trial);
  }

  FLUVIA_FN const auto& dense_stages(const System<Spec, Lane>& /*system*/, const Real& /*h*/) const {
    return k_;
  }

 private:
  Array<Vector, Method::stages> k_;
};

}  // namespace fluvia::ode
