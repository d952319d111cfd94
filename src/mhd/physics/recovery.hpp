#pragma once

#include "kernel/dual.hpp"
#include "mhd/physics/plasma.hpp"

// From conserved to primitive variables. The pressure comes out negative where no physical state fits.

namespace fluvia::mhd {

/// The equation of Kastaun, Kalinani and Ciolfi, Phys. Rev. D 103 (2021) 023018, for mu = 1 / (h W), in
/// their symbols. Whatever the conserved variables, it changes sign between 0 and 1.
template <class Real, class Matter>
struct RecoveryEquation {
  using Scalar = ScalarOf<Real>;

  Real q;       ///< The energy for each mass, less half of b2.
  Real r2;      ///< The momentum for each mass, squared.
  Real b2;      ///< The field squared, for each mass.
  Real rb2;     ///< (r.b)^2
  Real across;  ///< Half of (r x b)^2.
  Matter gas;

  template <class T>
  struct Trial {
    T x;
    T speed_squared;
    T contraction;  ///< 1 / W
    T surplus;      ///< The internal energy for each mass, over W, less 1 - 1 / W.
    T residual;
  };

  template <class T>
  FLUVIA_FN Trial<T> at(const T& mu) const {
    const Real one = 1;
    const T x = one / (one + mu * b2);
    const T mu_x = mu * x;
    const T mu_r2 = mu_x * (x * r2 + mu * (one + x) * rb2);
    const T speed_squared = mu * mu_r2;
    const T contraction = sqrt(max(one - speed_squared, T(Real(epsilon<Scalar>()))));
    const T surplus = q - square(mu_x) * across - mu_r2;
    const T internal = max(surplus + (one - contraction), T(Real(0)));
    return {x, speed_squared, contraction, surplus,
            mu * (contraction + internal * gas.template index<Real>(contraction, internal)) +
                (speed_squared - one)};
  }

  /// Newton's method from `mu`, inside a bracket that is halved whenever a step leaves it or is slow.
  template <class Mask>
  FLUVIA_FN Real solve(Real mu, Mask open) const {
    constexpr Scalar tolerance = is_same<Scalar, float> ? Scalar(2e-6) : Scalar(1e-10);
    Real low = 0;
    Real high = 1;
    Real last_step = 2;
    for (int iteration = 0; iteration < 200 && any(open); ++iteration) {
      const Dual<Real, 1> residual = at(Dual<Real, 1>::variable(mu, 0)).residual;
      low = select(residual.value < 0, mu, low);
      high = select(residual.value < 0, high, mu);
      const Real newton = mu - residual.value / residual.derivative[0];
      const Mask trusted = newton >= low && newton <= high && 2 * abs(newton - mu) <= last_step;
      const Real next = select(trusted, newton, Scalar(0.5) * (low + high));
      last_step = abs(next - mu);
      mu = select(open, next, mu);
      open = open && last_step > select(trusted, Real(tolerance), Real(epsilon<Scalar>())) * mu;
    }
    return mu;
  }
};

/// `u` holds the local densities, with a positive mass. `near` is any state, from which the search starts.
template <bool relativistic, class Real, class Metric, class Mask, class Matter = Gas<ScalarOf<Real>>>
FLUVIA_FN Primitive<Real> recover(const Conserved<Real>& u, const Primitive<Real>& near, const Metric& metric,
                                  const Matter& gas, const Mask& wanted) {
  using Scalar = ScalarOf<Real>;
  const Vector<Real>& field = near.field;
  const Real per_mass = 1 / u[0];
  const Vector<Real> lowered = {{u[1] * per_mass, u[2] * per_mass, u[3] * per_mass}};
  const Vector<Real> r = metric.raise(lowered);
  const Real r2 = dot(r, lowered);
  const Real b2 = dot(metric.lower(field), field) * per_mass;
  const Real q = u[4] * per_mass - Scalar(0.5) * b2;
  if constexpr (relativistic) {
    const Real along = dot(lowered, field);
    const Real rb2 = square(along) * per_mass;
    const RecoveryEquation<Real, Matter> equation{q, r2, b2, rb2, Scalar(0.5) * (r2 * b2 - rb2), gas};
    const Real lorentz = sqrt(1 + dot(metric.lower(near.motion), near.motion));
    const Real mu = equation.solve(
        near.density / ((near.density + gas.heat(near.density, near.pressure)) * lorentz), wanted);
    const auto root = equation.at(mu);
    const Real internal = root.surplus + root.speed_squared / (1 + root.contraction);
    const Real scale = mu * root.x / root.contraction;
    const Real index = gas.template index<Real>(root.contraction, max(internal, 0));
    Primitive<Real> state{u[0] * root.contraction, (index - 1) * u[0] * internal, {}, field};
    for (int i = 0; i < 3; ++i) state.motion[i] = scale * (r[i] + mu * along * per_mass * field[i]);
    return state;
  } else {
    return {u[0], (gas.gamma - 1) * u[0] * (q - Scalar(0.5) * r2), r, field};
  }
}

}  // namespace fluvia::mhd
