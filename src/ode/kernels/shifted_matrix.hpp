#pragma once

#include "ode/kernels/krylov.hpp"

namespace fluvia::ode {

/// A derivative may be infinite at one point, as that of sqrt(x) is at 0. The step from there does without.
template <class Real, int n>
FLUVIA_FN void drop_infinite(Array<Real, n>& derivatives) {
  for (int k = 0; k < n; ++k) derivatives[k] = select(is_finite(derivatives[k]), derivatives[k], 0);
}

/// The entries of the Jacobian at the start of a step that `Spec::factor` uses.
template <class Spec, class Lane>
FLUVIA_FN auto jacobian_of(const System<Spec, Lane>& system) {
  Array<typename Lane::Real, Spec::jacobian_entries> jacobian;
  Spec::jacobian(system.t, system.y, system.p, jacobian);
  drop_infinite(jacobian);
  return jacobian;
}

/// The matrix shift I - J, where I lacks the rows of the constraints. With two `parts` the shift is complex,
/// and a vector is its real part followed by its imaginary part. The generated factors are exact or, under
/// `Spec::krylov`, a preconditioner.
template <class Spec, class Lane, int parts = 1>
class ShiftedMatrix {
  using Real = typename Lane::Real;
  using Mask = typename Lane::Mask;
  using Vector = Array<Real, Spec::states>;
  static constexpr int n = Spec::states;

 public:
  using Unknowns = Array<Real, parts * n>;

  FLUVIA_FN ShiftedMatrix(const System<Spec, Lane>& system,
                          const Array<Real, Spec::jacobian_entries>& jacobian,
                          const Array<Real, parts>& shift)
      : shift_(shift) {
    if constexpr (parts == 1) {
      Spec::factor(jacobian, shift, system.p, factors_);
    } else {
      Spec::factor_complex(jacobian, shift, system.p, factors_);
    }
  }

  /// Replaces `x` by the solution, and tells in which lanes there is one.
  FLUVIA_FN Mask solve(const System<Spec, Lane>& system, Unknowns& x, Mask wanted) const {
    if constexpr (Spec::krylov) {
      return iterate(system, x, wanted);
    } else {
      substitute(system, x);
      return true;
    }
  }

 private:
  static constexpr int own = Spec::own_states;

  /// With sensitivities the matrix is block triangular, and has the model's own in each place on its
  /// diagonal.
  FLUVIA_FN void substitute(const System<Spec, Lane>& system, Unknowns& x) const {
    if constexpr (Spec::sensitivities == 0) {
      substitute_own(system, x);
    } else {
      for (int first = 0; first < n; first += own) {
        Array<Real, parts * own> block;
        for (int k = 0; k < parts * own; ++k) block[k] = x[k / own * n + first + k % own];
        substitute_own(system, block);
        for (int k = 0; k < parts * own; ++k) x[k / own * n + first + k % own] = block[k];
        if (first == 0) add_coupling(system, x);
      }
    }
  }

  FLUVIA_FN void substitute_own(const System<Spec, Lane>& system, Array<Real, parts * own>& x) const {
    if constexpr (parts == 1) {
      Spec::substitute(factors_, x, system.p, x);
    } else {
      Spec::substitute_complex(factors_, x, system.p, x);
    }
  }

  /// Moves what the model's own unknowns do to the sensitivities' rates over to the right side.
  FLUVIA_FN static void add_coupling(const System<Spec, Lane>& system, Unknowns& x) {
    for (int part = 0; part < parts; ++part) {
      Array<Real, own> solved;
      for (int i = 0; i < own; ++i) solved[i] = x[part * n + i];
      Array<Real, n - own> coupling;
      Spec::coupling(system.t, system.y, system.p, solved, coupling);
      drop_infinite(coupling);
      for (int i = own; i < n; ++i) x[part * n + i] += coupling[i - own];
    }
  }

  FLUVIA_NOINLINE Mask iterate(const System<Spec, Lane>& system, Unknowns& x, Mask wanted) const {
    const Vector weights = system.weights(system.y);
    Vector scales;
    for (int i = 0; i < n; ++i) scales[i] = 1 / weights[i];
    const auto scale = [](Unknowns& v, const Vector& by) {
      for (int part = 0; part < parts; ++part) {
        for (int i = 0; i < n; ++i) v[part * n + i] *= by[i];
      }
    };
    const auto apply = [&](Unknowns v, Unknowns& out) {
      scale(v, scales);
      multiply(system, v, out);
      substitute(system, out);
      scale(out, weights);
    };
    substitute(system, x);
    scale(x, weights);
    const Mask solved = solve_by_bicgstab(apply, x, wanted);
    scale(x, scales);
    return solved;
  }

  FLUVIA_FN void multiply(const System<Spec, Lane>& system, const Unknowns& v, Unknowns& out) const {
    for (int part = 0; part < parts; ++part) {
      Vector product;
      for (int i = 0; i < n; ++i) product[i] = v[part * n + i];
      Spec::jacobian_times(system.t, system.y, system.p, product, product);
      drop_infinite(product);
      for (int i = 0; i < n; ++i) out[part * n + i] = shift_[0] * v[part * n + i] - product[i];
    }
    if constexpr (parts == 2) {
      for (int i = 0; i < n; ++i) {
        out[i] -= shift_[1] * v[n + i];
        out[n + i] += shift_[1] * v[i];
      }
    }
  }

  Array<Real, parts> shift_;
  Array<Real, parts == 1 ? Spec::real_factors : Spec::complex_factors> factors_;
};

}  // namespace fluvia::ode
