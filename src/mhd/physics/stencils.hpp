#pragma once

#include "kernel/math.hpp"
#include "kernel/view.hpp"

// Interpolation of point values to faces, and the corrections that raise a difference to high order.

namespace fluvia::mhd {

enum class Reconstruction { first_order, minmod, mc, mp5, weno_z };

template <class Real>
struct Sides {
  Real left;
  Real right;
};

template <class Real>
FLUVIA_FN Real median(const Real& a, const Real& b, const Real& c) {
  return max(min(a, b), min(max(a, b), c));
}

template <class Real>
FLUVIA_FN Real minmod(const Real& a, const Real& b) {
  return median(a, b, Real(0));
}

/// The changes from two cells to the face between them, by the monotonised central slopes of van Leer. `c` is
/// the difference across the face. The two values may meet but not cross: colliding streams would seem to
/// part, and their mass would pile up in one cell.
template <class Real>
FLUVIA_FN Sides<Real> mc_changes(const Real& b, const Real& c, const Real& d) {
  using Scalar = ScalarOf<Real>;
  const Real left = minmod(Scalar(0.25) * (b + c), minmod(b, c));
  const Real right = minmod(Scalar(0.25) * (d + c), minmod(d, c));
  const Real overlap = Scalar(0.5) * minmod(left + right - c, c);
  return {left - overlap, right - overlap};
}

/// From here on, `a` to `d` are the four differences of five values in a row, and a result is the change from
/// the middle value to the face beyond it.
template <class Real>
FLUVIA_FN Real fifth_order(const Real& a, const Real& b, const Real& c, const Real& d) {
  using Scalar = ScalarOf<Real>;
  return Scalar(-3.0 / 128) * a + Scalar(17.0 / 128) * b + Scalar(55.0 / 128) * c + Scalar(-5.0 / 128) * d;
}

/// The monotonicity-preserving bounds of Suresh and Huynh, J. Comput. Phys. 136 (1997) 83.
template <class Real>
FLUVIA_FN Real mp_limited(const Real& change, const Real& a, const Real& b, const Real& c, const Real& d) {
  using Scalar = ScalarOf<Real>;
  const auto curvature = [](const Real& one, const Real& other) {
    const Real p = 4 * one - other;
    const Real q = 4 * other - one;
    return max(min(min(p, q), min(one, other)), min(max(max(p, q), max(one, other)), 0));
  };
  const Real middle = Scalar(0.5) * (c - curvature(c - b, d - c));
  const Real curved = Scalar(0.5) * b + Scalar(4.0 / 3) * curvature(b - a, c - b);
  const Real upper = 4 * b;
  return median(change, min(max(min(c, middle), min(upper, curved)), 0),
                max(min(max(c, middle), max(upper, curved)), 0));
}

/// The weights of Borges et al., J. Comput. Phys. 227 (2008) 3191.
template <class Real>
FLUVIA_FN Real weno_z(const Real& a, const Real& b, const Real& c, const Real& d) {
  using Scalar = ScalarOf<Real>;
  const auto roughness = [](const Real& bend, const Real& slope) {
    return Scalar(13.0 / 3) * square(bend) + square(slope);
  };
  const Real behind = roughness(b - a, 3 * b - a);
  const Real around = roughness(c - b, b + c);
  const Real ahead = roughness(d - c, 3 * c - d);
  const Real contrast = abs(behind - ahead);
  const auto weight = [&](const Real& rough) {
    return 1 + square(contrast / (rough + (Scalar(1e-12) * contrast + Scalar(1e-36))));
  };
  const Real first = weight(behind);
  const Real second = 10 * weight(around);
  const Real third = 5 * weight(ahead);
  return (first * (7 * b - 3 * a) + second * (b + 3 * c) + third * (5 * c - d)) /
         (8 * (first + second + third));
}

/// How far a cell's neighbourhood can be trusted. A stencil takes the highest mark among its cells. A mark
/// may lie between `smooth` and `outside`, or between `rough` and `broken`, and then blends the two.
enum Mark {
  smooth,
  outside,  ///< Beyond a boundary that is not periodic: differences are of second order.
  rough,    ///< So is the reconstruction.
  broken    ///< No physical state fitted: first order.
};

/// As much of a high-order `correction` as `mark` allows.
template <class Real>
FLUVIA_FN Real allowed(const Real& correction, const Real& mark) {
  return select(mark < ScalarOf<Real>(outside), (1 - mark) * correction, 0);
}

/// The relative jump of pressure across a cell at which flattening sets in.
inline constexpr float weakest_shock = 0.25F;

/// The share of their slopes that the cells of a shock lose, after Colella and Woodward, J. Comput. Phys. 54
/// (1984) 174. A shock that is too sharp for the grid sheds a wave for each cell that it crosses.
/// `strength` is the jump of pressure across the cell, over the lower pressure.
template <class Real>
FLUVIA_FN Real flattening(const Real& strength) {
  using Scalar = ScalarOf<Real>;
  return clamp(strength, Scalar(weakest_shock), Scalar(1)) - Scalar(weakest_shock);
}

/// The values on both sides of the face between `value(-1)` and `value(0)`.
template <Reconstruction method, class Real, class Values>
FLUVIA_FN Sides<Real> reconstruct(const Values& value, const Real& mark) {
  using Scalar = ScalarOf<Real>;
  const Real before = value(-1);
  const Real after = value(0);
  if constexpr (method == Reconstruction::first_order) return {before, after};
  const Real b = before - value(-2);
  const Real c = after - before;
  const Real d = value(1) - after;
  Real left = 0;
  Real right = 0;
  if constexpr (method == Reconstruction::minmod) {
    left = Scalar(0.5) * minmod(b, c);
    right = Scalar(0.5) * minmod(d, c);
  } else if constexpr (method == Reconstruction::mc) {
    const Sides<Real> changes = mc_changes(b, c, d);
    left = changes.left;
    right = changes.right;
  } else if (any(mark < Scalar(rough))) {
    const Real a = value(-2) - value(-3);
    const Real e = value(2) - value(1);
    if constexpr (method == Reconstruction::weno_z) {
      left = weno_z(a, b, c, d);
      right = weno_z(e, d, c, b);
    } else {
      left = fifth_order(a, b, c, d);
      right = fifth_order(e, d, c, b);
      // A change between 0 and both c and 4 b lies within the bounds.
      const Real excess = max(max(left * (left - c), left * (left - 4 * b)),
                              max(right * (right - c), right * (right - 4 * d)));
      if (any(excess > 0)) {
        left = mp_limited(left, a, b, c, d);
        right = mp_limited(right, e, d, c, b);
      }
    }
  }
  if (any(mark >= Scalar(rough))) {
    if constexpr (method >= Reconstruction::mp5) {
      const Sides<Real> changes = mc_changes(b, c, d);
      left = select(mark >= Scalar(rough), changes.left, left);
      right = select(mark >= Scalar(rough), changes.right, right);
    }
    const Real kept = min(Scalar(broken) - mark, 1);
    left *= kept;
    right *= kept;
  }
  return {before + left, after - right};
}

/// `second` times the second difference at `value(0)`, and at order 6 `fourth` times the fourth.
template <int order, class Scalar, class Values>
FLUVIA_FN auto differences(const Values& value, Scalar second, Scalar fourth) {
  const auto twice = 2 * value(0);
  const auto near = (value(-1) + value(1)) - twice;
  if constexpr (order == 6) {
    return (second - 4 * fourth) * near + fourth * ((value(-2) + value(2)) - twice);
  } else {
    return second * near;
  }
}

/// What to add to a point value so that a plain difference of such values is a derivative of that order.
template <int order, class Scalar, class Values>
FLUVIA_FN auto derivative_correction(const Values& value) {
  return differences<order>(value, Scalar(-1.0 / 24), Scalar(3.0 / 640));
}

/// What to add to a corrected value to have the point value again.
template <int order, class Scalar, class Values>
FLUVIA_FN auto point_correction(const Values& value) {
  return differences<order>(value, Scalar(1.0 / 24), Scalar(-17.0 / 5760));
}

/// What to add to the mean of corrected values 0 and 1 to have the point value between them.
template <int order, class Scalar, class Values>
FLUVIA_FN auto centre_correction(const Values& value) {
  const auto inner = value(0) + value(1);
  const auto near = (value(-1) + value(2)) - inner;
  if constexpr (order == 6) {
    return Scalar(-93.0 / 1440) * near + Scalar(11.0 / 1440) * ((value(-2) + value(3)) - inner);
  } else {
    return Scalar(-1.0 / 24) * near;
  }
}

}  // namespace fluvia::mhd
