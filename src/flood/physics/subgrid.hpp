#pragma once

#include "flood/physics/water.hpp"

// The knots of the tables that stand for the fine terrain in a cell and along a face. They crowd towards the
// bottom, where a channel lies, and a look-up needs no search.

namespace fluvia::flood {

struct Knots {
  static constexpr int count = 32;

  /// A cell's table is over its mean depth. This is the share of the last knot's at knot `k`.
  template <class Real>
  FLUVIA_FN static Real of_cell(const Real& k) {
    return square(of_face(k));
  }

  /// A face's table is over the height above its lowest point.
  template <class Real>
  FLUVIA_FN static Real of_face(const Real& k) {
    return square(k * ScalarOf<Real>(1. / (count - 1)));
  }

  /// The knot that starts the interval of a share. The last interval reaches on without end.
  template <class Real>
  FLUVIA_FN static auto below_face(const Real& share) {
    return max(convert<int>(min(sqrt(share) * (count - 1), count - 2)), 0);
  }

  template <class Real>
  FLUVIA_FN static auto below_cell(const Real& share) {
    return below_face(sqrt(share));
  }
};

/// The water in a cell, which stands at one level.
template <class Real>
struct Pool {
  Real height;  ///< Above the cell's lowest point.
  Real wet;     ///< The share of the cell that it covers.
};

/// The pool of a mean depth. `last` is the mean depth at the last knot, and `height(k)` that at a knot.
template <class Real, class Heights>
FLUVIA_FN Pool<Real> pool_of(const Real& depth, const Real& last, const Heights& height) {
  const auto k = Knots::below_cell(depth / last);
  const Real knot = convert<ScalarOf<Real>>(k);
  const Real lower_depth = last * Knots::of_cell(knot);
  const Real lower = height(k);
  const Real wet = (last * Knots::of_cell(knot + 1) - lower_depth) / (height(k + 1) - lower);
  return {lower + (depth - lower_depth) / wet, wet};
}

/// The wet part of a face. With h the depth along it and n Manning's coefficient:
template <class Real>
struct Section {
  static constexpr int numbers = 3;

  Real area;   ///< The mean of h over the whole face.
  Real ease;   ///< The depth of a plain channel with n = 1 that is as fast: (sum of h^(5/3) / n over that of
               ///< h)^1.5.
  Real depth;  ///< That of a plain channel with the same critical speed: (sum of h^1.5 over that of h)².
};

}  // namespace fluvia::flood
