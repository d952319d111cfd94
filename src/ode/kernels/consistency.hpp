#pragma once

#include "ode/kernels/shifted_matrix.hpp"
#include "ode/kernels/state_switches.hpp"

namespace fluvia::ode {

/// Moves a system's algebraic states until they meet the constraints, and tells in which lanes they do. It is
/// Newton's method, whose steps are halved until the next correction shrinks (Deuflhard's test).
template <class Spec, class Lane>
FLUVIA_NOINLINE typename Lane::Mask solve_constraints(System<Spec, Lane>& system,
                                                      typename Lane::Mask wanted) {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  constexpr int n = Spec::states;
  constexpr int most_iterations = 400;  // An exponential gives way by one unit of its argument in each.
  constexpr int most_halvings = 60;
  // So large a shift holds the differential states still.
  constexpr Scalar stillness = is_same<Scalar, float> ? 1e25F : 1e35F;

  Mask open = wanted;
  Mask met = false;
  for (int iteration = 0; iteration < most_iterations && any(open); ++iteration) {
    if constexpr (Spec::state_switches > 0) StateSwitches<Spec, Lane>::take(system, open);
    const ShiftedMatrix<Spec, Lane> matrix(system, jacobian_of(system), {{stillness}});
    const auto correction_at = [&](const Vector& y) {
      Vector x;
      system.rates(system.t, y, x);
      for (int i = 0; i < n; ++i) x[i] = system.is_algebraic(i) ? x[i] : Real(0);
      matrix.solve(system, x, open);
      for (int i = 0; i < n; ++i) x[i] = system.is_algebraic(i) ? x[i] : Real(0);
      return x;
    };
    const Vector correction = correction_at(system.y);
    const Vector weights = system.weights(system.y);
    const Real size = mean_square(correction, weights);
    met = (open && size <= 1) || (!open && met);
    Mask negligible = true;
    for (int i = 0; i < n; ++i)
      negligible = negligible && abs(correction[i]) <= Scalar(1e-3F) * system.rtol * abs(system.y[i]);

    // Within the tolerance, a correction that does not help is rounding, and ends the iteration.
    Mask searching = open && is_finite(size) && !negligible;
    Mask moved = false;
    Scalar share = 1;
    for (int halving = 0; halving < most_halvings && any(searching); ++halving, share /= 2) {
      Vector y;
      for (int i = 0; i < n; ++i) y[i] = system.y[i] + share * correction[i];
      const Mask better = searching && mean_square(correction_at(y), weights) < (1 - share / 2) * size;
      copy_if(better, system.y, y);
      moved = moved || better;
      searching = searching && !better && !met;
    }
    open = moved;
  }
  return met;
}

}  // namespace fluvia::ode
