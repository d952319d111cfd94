#pragma once

#include "kernel/lane.hpp"
#include "ode/kernels/layout.hpp"

namespace fluvia::ode {

template <int n>
struct Constant {
  static constexpr int value = n;
};

/// Calls `f(Constant<i>)` for each i in [begin, end), so that tables are read while compiling.
template <int begin, int end, class F>
FLUVIA_FN void unrolled(F&& f) {
  if constexpr (begin < end) {
    f(Constant<begin>{});
    unrolled<begin + 1, end>(f);
  }
}

template <class Table, int row, int column, class Scalar>
FLUVIA_FN constexpr Scalar entry() {
  constexpr auto value = static_cast<Scalar>(Table::at[row][column]);
  return value;
}

/// `sum` plus component `i` of the first `count` stages, weighted by a row of `Table`. Adding to -0
/// costs no instruction.
template <class Table, int row, int count, class Real, int n, int stages>
FLUVIA_FN Real weighted(const Array<Array<Real, n>, stages>& k, int i, Real sum = Real(-0.0F)) {
  unrolled<0, count>([&](auto j) {
    constexpr auto weight = entry<Table, row, decltype(j)::value, ScalarOf<Real>>();
    if constexpr (weight != 0) sum += weight * k[j.value][i];
  });
  return sum;
}

template <class Mask, class T, class From>
FLUVIA_FN void set_if(const Mask& wanted, T& to, const From& from) {
  to = select(wanted, T(from), to);
}

template <class Mask, class T, int n>
FLUVIA_FN void copy_if(const Mask& wanted, Array<T, n>& to, const Array<T, n>& from) {
  for (int i = 0; i < n; ++i) set_if(wanted, to[i], from[i]);
}

/// The mean square of `x` in units of the tolerance. `x` may be several state vectors in a row.
template <class Real, int size, int n>
FLUVIA_FN Real mean_square(const Array<Real, size>& x, const Array<Real, n>& weights) {
  Real sum = -0.0F;
  for (int first = 0; first < size; first += n) {
    for (int i = 0; i < n; ++i) sum += square(x[first + i] * weights[i]);
  }
  constexpr auto share = static_cast<ScalarOf<Real>>(1.0 / size);
  return sum * share;
}

/// The inputs of a model whose formulas are on a tape.
template <class Real, int n>
struct TapedInputs : Array<Real, n> {
  View<const int> tape;
  View<const ScalarOf<Real>> numbers;
};

/// A run's equations and the point that it has reached, in each lane. The model's own states are the
/// differential ones, the algebraic ones and the counters. Their sensitivities to each parameter follow, in
/// the same order.
template <class Spec, class Lane>
struct System {
  using Scalar = typename Spec::Scalar;
  using Real = typename Lane::Real;
  using Vector = Array<Real, Spec::states>;
  using Inputs = Conditional<Spec::has_tape, TapedInputs<Real, Spec::inputs>, Array<Real, Spec::inputs>>;

  View<const Scalar> atol;
  Scalar rtol;
  /// Takes the place of `atol` if that follows the states' sizes.
  Array<Real, Spec::scales_atol ? Spec::states : 0> own_atol;
  Real t;
  Real t_rest;  ///< What rounding has cut from `t`, so that steps may be shorter than its last digit.
  Vector y;
  Vector f;
  /// The swept values, each driver's piece, and what else stays the same until the next jump in time.
  Inputs p;

  static constexpr bool has_constraints = Spec::first_algebraic < Spec::first_counter;

  /// Such a state's rate is the residual of a constraint.
  FLUVIA_FN static constexpr bool is_algebraic(int i) {
    return has_constraints && i % Spec::own_states >= Spec::first_algebraic && !is_counter(i);
  }
  FLUVIA_FN static constexpr bool is_counter(int i) { return i % Spec::own_states >= Spec::first_counter; }

  FLUVIA_FN void rates(const Real& time, const Vector& state, Vector& out) const {
    Spec::rates(time, state, p, out);
  }

  /// Whether some switch on a state is loose; see `StateSwitches`.
  FLUVIA_FN typename Lane::Mask any_loose() const {
    typename Lane::Mask result = false;
    for (int k = 0; k < Spec::state_switches; ++k) result = result || p[Spec::first_switch + 2 * k + 1] > 0;
    return result;
  }

  FLUVIA_FN Real tolerance(int i, const Real& size) const {
    if constexpr (Spec::scales_atol) {
      return own_atol[i] + rtol * size;
    } else {
      return atol[i] + rtol * size;
    }
  }

  /// One over each state's tolerance, for a step that ends at `other`.
  FLUVIA_FN Vector weights(const Vector& other) const {
    Vector result;
    for (int i = 0; i < Spec::states; ++i) result[i] = 1 / tolerance(i, max(abs(y[i]), abs(other[i])));
    return result;
  }
};

/// What an attempt at a step gives.
template <class Spec, class Lane>
struct Trial {
  using Real = typename Lane::Real;

  Array<Real, Spec::states> y;
  Array<Real, Spec::states> f;
  Real error = 0;  ///< The mean square, in units of the tolerance.
  typename Lane::Mask solved = true;
  typename Lane::Mask near_stability_limit = false;

  FLUVIA_FN auto finite() const {
    Real sum = -0.0F;
    for (int i = 0; i < Spec::states; ++i) sum += y[i] + f[i];
    return is_finite(sum);
  }
};

}  // namespace fluvia::ode
