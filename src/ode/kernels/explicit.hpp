#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// One step of an explicit Runge-Kutta method.
template <class Spec, class Lane>
class ExplicitStep {
  using Method = typename Spec::Method;
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Vector = Array<Real, Spec::states>;
  static constexpr int n = Spec::states;
  static constexpr int last = Method::stages - 1;

 public:
  FLUVIA_FN void attempt(const System<Spec, Lane>& system, const Real& h, typename Lane::Mask /*wanted*/,
                         Trial<Spec, Lane>& trial) {
    Vector y = system.y;
    for (int i = 0; i < n; ++i) k_[0][i] = h * system.f[i];
    unrolled<1, last>([&](auto s) { this->template stage<decltype(s)::value>(system, h, y); });
    for (int i = 0; i < n; ++i) trial.y[i] = system.y[i] + weighted<typename Method::A, last, last>(k_, i);
    system.rates(system.t + h, trial.y, trial.f);
    for (int i = 0; i < n; ++i) k_[last][i] = h * trial.f[i];
    if constexpr (Spec::controller != Controller::fixed) trial.error = error(system.weights(trial.y));
    if constexpr (Spec::hands_over) trial.near_stability_limit = near_stability_limit(y, trial.y);
  }

  FLUVIA_FN const auto& dense_stages(const System<Spec, Lane>& system, const Real& h) {
    Vector y;
    unrolled<last + 1, Method::A::rows>(
        [&](auto s) { this->template stage<decltype(s)::value>(system, h, y); });
    return k_;
  }

 private:
  template <int s>
  FLUVIA_FN void stage(const System<Spec, Lane>& system, const Real& h, Vector& y) {
    for (int i = 0; i < n; ++i) y[i] = weighted<typename Method::A, s, s>(k_, i, system.y[i]);
    system.rates(system.t + entry<typename Method::C, 0, s, Scalar>() * h, y, k_[s]);
    for (int i = 0; i < n; ++i) k_[s][i] *= h;
  }

  template <int row>
  FLUVIA_FN Real estimate(const Vector& weights) const {
    Vector difference;
    for (int i = 0; i < n; ++i) difference[i] = weighted<typename Method::Error, row, last + 1>(k_, i);
    return mean_square(difference, weights);
  }

  FLUVIA_FN Real error(const Vector& weights) const {
    const Real fine = estimate<0>(weights);
    if constexpr (Method::Error::rows == 1) {
      return fine;
    } else {
      return fine * (fine / (fine + Scalar(0.01F) * estimate<1>(weights) + Scalar(1e-30F)));
    }
  }

  /// The last two stages share their time, so their difference measures h times the largest eigenvalue
  /// (Hairer and Wanner, Solving Ordinary Differential Equations II, IV.2).
  FLUVIA_FN auto near_stability_limit(const Vector& before, const Vector& result) const {
    constexpr auto bound = static_cast<Scalar>(0.5 * Method::stability_limit);
    Real rise = -0.0F;
    Real distance = -0.0F;
    for (int i = 0; i < n; ++i) {
      rise += square(k_[last][i] - k_[last - 1][i]);
      distance += square(result[i] - before[i]);
    }
    return rise > bound * bound * distance;
  }

  Array<Vector, Method::A::rows> k_;
};

}  // namespace fluvia::ode
