#pragma once

#include "ode/kernels/polynomial.hpp"
#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// The solution inside a step, as a polynomial in the share of the step.
template <class Spec, class Real>
class Interpolant {
 public:
  using Vector = Array<Real, Spec::states>;
  static constexpr int degree = Spec::Method::Dense::rows + 1;

  template <class Stages>
  FLUVIA_FN Interpolant(const Vector& start, const Vector& end, const Stages& k) : start_(start), end_(end) {
    unrolled<0, terms>([&](auto p) {
      for (int i = 0; i < Spec::states; ++i) {
        bulge_[p.value][i] = weighted<typename Spec::Method::Dense, decltype(p)::value, Stages::size>(k, i);
      }
    });
  }

  FLUVIA_FN Vector operator()(const Real& share) const {
    Vector y;
    for (int i = 0; i < Spec::states; ++i) {
      Real bulge = bulge_[terms - 1][i];
      for (int p = terms - 2; p >= 0; --p) bulge = bulge * share + bulge_[p][i];
      y[i] = select(share < 1, start_[i] + share * (end_[i] - start_[i] + (1 - share) * bulge), end_[i]);
    }
    return y;
  }

  /// Each state's coefficient of a power of the share.
  FLUVIA_FN Vector coefficients(int power) const {
    if (power == 0) return start_;
    Vector c;
    for (int i = 0; i < Spec::states; ++i) {
      c[i] = power == 1 ? end_[i] - start_[i] : -bulge_[power - 2][i];
      if (power < degree) c[i] += bulge_[power - 1][i];
    }
    return c;
  }

  /// The first or the second derivative by the share.
  template <int order>
  FLUVIA_FN Vector derivative(const Real& share) const {
    Vector sum{};
    FLUVIA_UNROLL
    for (int power = degree; power >= order; --power) {
      const Vector c = coefficients(power);
      const auto factor = static_cast<ScalarOf<Real>>(order == 1 ? power : power * (power - 1));
      for (int i = 0; i < Spec::states; ++i) sum[i] = sum[i] * share + factor * c[i];
    }
    return sum;
  }

 private:
  static constexpr int terms = Spec::Method::Dense::rows;

  Vector start_;
  Vector end_;
  Array<Vector, terms> bulge_;
};

/// Whether something can cut a step short: an event, or a switch on a state.
template <class Spec>
inline constexpr bool has_crossings = Spec::events + Spec::state_switches > 0;

/// Whether anything reads the solution inside the steps.
template <class Spec>
inline constexpr bool is_observed = Spec::saved + Spec::summarised > 0 || has_crossings<Spec>;

/// A stiff method can end a step accurately that is far too long to interpolate. So the interpolant's
/// defect, turned into an error by the step's matrix, counts as the step's error if it is larger.
template <class Spec, class Lane, class Stages, class Matrix>
FLUVIA_FN void include_interpolation_error(const System<Spec, Lane>& system, const typename Lane::Real& h,
                                           const Stages& k, const Matrix& matrix, typename Lane::Mask wanted,
                                           Trial<Spec, Lane>& trial) {
  if constexpr (is_observed<Spec> && Spec::controller != Controller::fixed) {
    using Real = typename Lane::Real;
    constexpr ScalarOf<Real> share = 0.375F;  // Near no method's stage, where the defect would vanish.
    const Interpolant<Spec, Real> solution(system.y, trial.y, k);
    const auto slope = solution.template derivative<1>(share);
    Array<Real, Spec::states> defect;
    system.rates(system.t + share * h, solution(share), defect);
    const Real rate = 1 / h;
    for (int i = 0; i < Spec::states; ++i) {
      if (!system.is_algebraic(i)) defect[i] -= rate * slope[i];
    }
    trial.solved = trial.solved && matrix.solve(system, defect, wanted && trial.solved);
    // A loose switch is not looked for, and a jump inside the step would set the defect.
    constexpr bool only_switches = Spec::saved + Spec::summarised + Spec::events == 0;
    const typename Lane::Mask unread = only_switches ? system.any_loose() : typename Lane::Mask(false);
    set_if(!unread, trial.error, max(mean_square(defect, system.weights(trial.y)), trial.error));
  }
}

}  // namespace fluvia::ode
