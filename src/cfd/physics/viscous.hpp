#pragma once

#include "cfd/physics/gas.hpp"

namespace fluvia::cfd {

/// The derivative of variable `v` along axis `d` is entry `d * n + v`.
template <class Real, int n>
using Gradient = Array<Real, (n - 2) * n>;

template <class Real, int n>
FLUVIA_FN Real viscosity(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& flow) {
  if (gas.reference_enthalpy == 0) return gas.viscosity;
  const Real enthalpy = gas.gamma / (gas.gamma - 1) * flow.pressure * flow.volume;
  const Real ratio = enthalpy * (1 / gas.reference_enthalpy);
  return gas.viscosity * (gas.reference_enthalpy + gas.sutherland_enthalpy) * ratio * sqrt(ratio) /
         (enthalpy + gas.sutherland_enthalpy);
}

/// Density times the gradients of velocity and of internal energy per mass.
template <class Real, int n>
struct Slopes {
  static constexpr int dimension = n - 2;
  Array<Array<Real, dimension>, dimension> velocity;  ///< By axis, then by component.
  Array<Real, dimension> internal_energy;

  FLUVIA_FN Slopes(const Flow<Real, n>& flow, const Gradient<Real, n>& gradient) {
    FLUVIA_UNROLL
    for (int d = 0; d < dimension; ++d) {
      const Real& density = gradient[d * n];
      velocity[d] =
          tabulate<dimension>([&](int i) { return gradient[d * n + i + 1] - flow.velocity[i] * density; });
      internal_energy[d] =
          gradient[d * n + n - 1] - flow.volume * flow.energy() * density - dot(flow.velocity, velocity[d]);
    }
  }
};

/// Newton's stress, with Stokes's hypothesis, and Fourier's heat flux.
template <class Real, int n>
class Diffusion {
  static constexpr int dimension = n - 2;
  using Vector = Array<Real, dimension>;

 public:
  FLUVIA_FN Diffusion(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& flow,
                      const Gradient<Real, n>& gradient) {
    const Slopes<Real, n> slopes(flow, gradient);
    const Real kinematic = -viscosity(gas, flow) * flow.volume;
    Real dilatation = slopes.velocity[0][0];
    FLUVIA_UNROLL
    for (int d = 1; d < dimension; ++d) dilatation += slopes.velocity[d][d];
    dilatation *= ScalarOf<Real>(2) / 3;
    FLUVIA_UNROLL
    for (int d = 0; d < dimension; ++d) {
      momentum_[d] = tabulate<dimension>([&](int i) {
        const Real strain = slopes.velocity[d][i] + slopes.velocity[i][d];
        return kinematic * (i == d ? strain - dilatation : strain);
      });
      energy_[d] =
          dot(momentum_[d], flow.velocity) + gas.gamma / gas.prandtl * kinematic * slopes.internal_energy[d];
    }
  }

  /// What diffuses through a surface with this normal, of any length.
  FLUVIA_FN Array<Real, n> flux(const Vector& normal) const {
    Array<Real, n> result;
    result[0] = 0;
    FLUVIA_UNROLL
    for (int d = 0; d < dimension; ++d) result[d + 1] = dot(momentum_[d], normal);
    result[n - 1] = dot(energy_, normal);
    return result;
  }

 private:
  Array<Vector, dimension> momentum_;
  Vector energy_;
};

/// Adds a Laplacian diffusion of every variable (Persson and Peraire, AIAA 2006-112).
template <class Real, int n>
FLUVIA_FN void add_artificial_flux(Array<Real, n>& flux, const Real& viscosity,
                                   const Gradient<Real, n>& gradient, const Array<Real, n - 2>& normal) {
  FLUVIA_UNROLL
  for (int k = 0; k < (n - 2) * n; ++k) flux[k % n] -= viscosity * normal[k / n] * gradient[k];
}

}  // namespace fluvia::cfd
