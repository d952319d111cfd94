#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

namespace fluvia::ode {

/// What a polynomial does on a part of its axis.
template <class Real>
struct Extent {
  Real first;  ///< Its values at the two ends.
  Real last;
  Real low;  ///< Bounds on its values.
  Real high;
  Real least;  ///< Bounds on its slope, times the length of the part.
  Real most;

  FLUVIA_FN auto monotone() const { return least >= 0 || most <= 0; }
};

template <class Real, int degree>
struct Polynomial {
  using Scalar = ScalarOf<Real>;

  Array<Real, degree + 1> c;  ///< From the constant term up.

  FLUVIA_FN Real operator()(const Real& x) const {
    Real value = c[degree];
    FLUVIA_UNROLL
    for (int k = degree - 1; k >= 0; --k) value = value * x + c[k];
    return value;
  }

  FLUVIA_FN Polynomial<Real, degree - 1> derivative() const {
    Polynomial<Real, degree - 1> slope;
    FLUVIA_UNROLL
    for (int k = 1; k <= degree; ++k) slope.c[k - 1] = Scalar(k) * c[k];
    return slope;
  }

  /// A polynomial lies between the least and the greatest of its coefficients in Bernstein's basis, and its
  /// slope between those of their differences (Cargo and Shisha, J. Res. NBS 70B (1966) 79).
  FLUVIA_FN Extent<Real> extent(const Real& from, const Real& length) const {
    Array<Real, degree + 1> b = c;
    FLUVIA_UNROLL
    for (int pass = 0; pass < degree; ++pass) {
      FLUVIA_UNROLL
      for (int k = degree - 1; k >= pass; --k) b[k] += from * b[k + 1];
    }
    // The constant term stays out of the sums, so that it does not round the differences away.
    const Real first = b[0];
    b[0] = 0;
    Real scale = 1;
    FLUVIA_UNROLL
    for (int k = 1; k <= degree; ++k) {
      scale *= length * (Scalar(k) / Scalar(degree + 1 - k));
      b[k] *= scale;
    }
    FLUVIA_UNROLL
    for (int pass = 0; pass < degree; ++pass) {
      FLUVIA_UNROLL
      for (int k = degree; k > pass; --k) b[k] += b[k - 1];
    }
    Extent<Real> found{first, first + b[degree], 0, 0, b[1], b[1]};
    FLUVIA_UNROLL
    for (int k = 1; k <= degree; ++k) {
      found.low = min(found.low, b[k]);
      found.high = max(found.high, b[k]);
      found.least = min(found.least, b[k] - b[k - 1]);
      found.most = max(found.most, b[k] - b[k - 1]);
    }
    return {first,
            found.last,
            first + found.low,
            first + found.high,
            Scalar(degree) * found.least,
            Scalar(degree) * found.most};
  }
};

}  // namespace fluvia::ode
