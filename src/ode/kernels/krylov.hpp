#pragma once

#include "ode/kernels/system.hpp"

namespace fluvia::ode {

/// Solves `apply(x) = b` in place, by BiCGStab (van der Vorst 1992), and tells in which lanes it did.
/// The unknowns are in units of the tolerance. A lane that has converged no longer changes.
template <class Real, int n, class Mask, class Apply>
FLUVIA_FN Mask solve_by_bicgstab(const Apply& apply, Array<Real, n>& b, Mask wanted) {
  using Scalar = ScalarOf<Real>;
  using Vector = Array<Real, n>;
  const auto dot = [](const Vector& u, const Vector& v) {
    Real sum = 0;
    for (int i = 0; i < n; ++i) sum += u[i] * v[i];
    return sum;
  };
  const Vector shadow = b;
  Vector residual = b;
  Vector direction = b;
  Vector image;
  Vector correction;
  for (int i = 0; i < n; ++i) b[i] = 0;
  Real rho = dot(residual, residual);
  const Real goal =
      max(min(Scalar(1e-8F * n), Scalar(1e-6F) * rho), square(32 * epsilon<Scalar>()) * rho) + Scalar(1e-24F);
  Mask open = wanted && !(rho <= goal);
  constexpr int max_iterations = 60;
  for (int iteration = 0; iteration < max_iterations && any(open && is_finite(rho)); ++iteration) {
    apply(direction, image);
    const Real alpha = rho / dot(shadow, image);
    for (int i = 0; i < n; ++i) residual[i] -= alpha * image[i];
    apply(residual, correction);
    const Real length = dot(correction, correction);
    const Real omega = select(length > 0, dot(correction, residual) / length, 0);
    for (int i = 0; i < n; ++i) {
      set_if(open, b[i], b[i] + alpha * direction[i] + omega * residual[i]);
      residual[i] -= omega * correction[i];
    }
    open = open && !(is_finite(rho) && dot(residual, residual) <= goal);
    const Real next_rho = dot(shadow, residual);
    const Real beta = next_rho / rho * (alpha / omega);
    set_if(is_finite(rho), rho, next_rho);
    for (int i = 0; i < n; ++i) direction[i] = residual[i] + beta * (direction[i] - omega * image[i]);
  }
  return !open;
}

}  // namespace fluvia::ode
