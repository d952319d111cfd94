#pragma once

#include "cfd/kernels/elements.hpp"
#include "cfd/physics/viscous.hpp"

namespace fluvia::cfd {

/// What `MeasurePace` finds.
enum PaceTotal { residual_total, crossing_total, stiffness_total, pace_totals };

/// How fast the flow can change in each element, and how fast it does. A density or a pressure that is not
/// positive gives NaN.
struct MeasurePace {
  using Launch = Reduction<1, 2>;
  Elements elements;
  RealView solution;
  RealView rate;       ///< Of the solution. Without it there is no residual.
  RealView stiffness;  ///< Out: an estimate of each element's largest eigenvalue.
  RealView result;

  template <class Spec, class Lane, class Sums>
  FLUVIA_FN void run(const Lane& element, Sums& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    constexpr int n = Spec::variables;
    // On a line, the eigenvalues of the scheme's first derivative reach this, and those of its second reach
    // the square of this times a little.
    constexpr Scalar spread = Scalar((Spec::order + 1) * (Spec::order + 2)) / 2;
    constexpr Scalar little = 1.3;
    constexpr Gas<Scalar> gas = Spec::gas();
    const Lane lane = element.at(element.first() % Spec::block);
    const int block = element.first() / Spec::block;
    Real crossing = 0;
    Real stiffest = 0;
    Real change = 0;
    Real nan_if_lost = 0;
    for (int point = 0; point < Spec::points; ++point) {
      const Flow<Real, n> flow(gas, rows<Spec, n>(solution, block, Spec::points).load(lane, point));
      const Real sound = sound_speed(gas, flow);
      const Real scale = elements.inverse_determinant<Spec>(lane, block, point);
      Real waves = 0;
      Real sharpness = 0;
      FLUVIA_UNROLL
      for (int axis = 0; axis < Spec::dimension; ++axis) {
        const auto normal = elements.cofactors<Spec>(lane, block, point, axis);
        const Real size = scale * sqrt(dot(normal, normal));
        waves += scale * abs(dot(flow.velocity, normal)) + sound * size;
        sharpness += square(size);
      }
      Real fastest = spread * waves;
      if constexpr (Spec::viscous) {
        Real diffusivity = viscosity(gas, flow) * flow.volume * max(Scalar(4) / 3, gas.gamma / gas.prandtl);
        if constexpr (Spec::artificial_viscosity) diffusivity += Spec::most_viscosity;
        fastest += spread * (little * spread * diffusivity * sharpness + 2 * Spec::ldg_tau * sqrt(sharpness));
      }
      crossing = max(crossing, waves);
      stiffest = max(stiffest, fastest);
      nan_if_lost += 0 * (fastest + sqrt(flow.density()));
      if (rate.size == 0) continue;
      const auto k = rows<Spec, n>(rate, block, Spec::points).load(lane, point);
      change += square(k[0] * flow.volume) + square(k[n - 1] / flow.energy());
      FLUVIA_UNROLL
      for (int v = 1; v < n - 1; ++v) change += square(k[v]) * flow.volume / flow.energy();
    }
    const auto is_real = elements.inverse_determinant<Spec>(lane, block, 0) > 0;
    element.store(stiffness.as<Scalar>(), select(is_real, stiffest, 0));
    totals.add(element, 0, select(is_real, change / square(stiffest), 0));
    totals.maximize(element, 0, select(is_real, crossing + nan_if_lost, 0));
    totals.maximize(element, 1, select(is_real, stiffest + nan_if_lost, 0));
  }

  template <class Spec, class Sums>
  FLUVIA_FN void finish(const Sums& totals) const {
    const auto out = result.as<typename Spec::Scalar>();
    out[residual_total] = totals.sum[0];
    out[crossing_total] = totals.maximum[0];
    out[stiffness_total] = totals.maximum[1];
  }
};

}  // namespace fluvia::cfd
