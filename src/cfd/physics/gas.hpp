#pragma once

#include "kernel/matrix.hpp"

// A state of `n` variables is density, the `n - 2` components of momentum, and total energy per volume.

namespace fluvia::cfd {

/// A calorically perfect gas. Temperatures appear only as enthalpies, cp T.
template <class Scalar>
struct Gas {
  Scalar gamma;
  Scalar viscosity;
  Scalar prandtl;
  Scalar reference_enthalpy;  ///< Where Sutherland's law gives `viscosity`; 0 if that is constant.
  Scalar sutherland_enthalpy;
};

/// The array of `f(0)` to `f(n - 1)`.
template <int n, class F>
FLUVIA_FN auto tabulate(const F& f) {
  Array<Mutable<decltype(f(0))>, n> values;
  FLUVIA_UNROLL
  for (int i = 0; i < n; ++i) values[i] = f(i);
  return values;
}

/// A state with what follows from it.
template <class Real, int n>
struct Flow {
  static constexpr int dimension = n - 2;
  using Vector = Array<Real, dimension>;

  Array<Real, n> state;
  Real volume;  ///< Per mass.
  Vector velocity;
  Real pressure;

  FLUVIA_FN Flow(const Gas<ScalarOf<Real>>& gas, const Array<Real, n>& conserved)
      : state(conserved), volume(1 / conserved[0]) {
    Real twice_kinetic = 0;
    FLUVIA_UNROLL
    for (int d = 0; d < dimension; ++d) {
      velocity[d] = volume * state[d + 1];
      twice_kinetic += velocity[d] * state[d + 1];
    }
    pressure = (gas.gamma - 1) * (energy() - ScalarOf<Real>(0.5) * twice_kinetic);
  }

  FLUVIA_FN const Real& density() const { return state[0]; }
  FLUVIA_FN const Real& energy() const { return state[n - 1]; }

  /// Euler's flux through a surface with this normal, of any length.
  FLUVIA_FN Array<Real, n> flux(const Vector& normal) const {
    const Real speed = dot(velocity, normal);
    Array<Real, n> result;
    result[0] = speed * density();
    FLUVIA_UNROLL
    for (int d = 0; d < dimension; ++d) result[d + 1] = speed * state[d + 1] + pressure * normal[d];
    result[n - 1] = speed * (energy() + pressure);
    return result;
  }
};

template <class Real, int dimension>
FLUVIA_FN Array<Real, dimension + 2> conserved(const Gas<ScalarOf<Real>>& gas, const Real& density,
                                               const Array<Real, dimension>& velocity, const Real& pressure) {
  Array<Real, dimension + 2> state;
  state[0] = density;
  FLUVIA_UNROLL
  for (int d = 0; d < dimension; ++d) state[d + 1] = density * velocity[d];
  state[dimension + 1] = pressure / (gas.gamma - 1) + density * dot(velocity, velocity) / 2;
  return state;
}

template <class Real, int n>
FLUVIA_FN Real sound_speed(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& flow) {
  return sqrt(gas.gamma * flow.pressure * flow.volume);
}

/// Stands for "no bound" in either precision.
template <class Scalar>
FLUVIA_FN constexpr Scalar unbounded() {
  return 1e30F;
}

/// p / rho^gamma, which rises with entropy. A state that is not physical bounds nothing.
template <class Real, int n>
FLUVIA_FN Real entropy(const Gas<ScalarOf<Real>>& gas, const Flow<Real, n>& flow) {
  const auto physical = flow.density() > 0 && flow.pressure > 0;
  const Real value = flow.pressure * exp(gas.gamma * log(select(physical, flow.volume, 1)));
  return select(physical, value, unbounded<ScalarOf<Real>>());
}

}  // namespace fluvia::cfd
