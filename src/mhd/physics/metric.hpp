#pragma once

#include "kernel/matrix.hpp"

namespace fluvia::mhd {

template <class Real>
using Vector = Array<Real, 3>;

/// The lapse, the shift, and the spatial metric as xx, xy, xz, yy, yz, zz.
inline constexpr int metric_terms = 10;

/// Where element (i, j) stands among the six of a symmetric tensor.
FLUVIA_FN constexpr int symmetric(int i, int j) { return i == 0 || j == 0 ? i + j : i + j + 1; }

/// Minkowski's spacetime in Cartesian coordinates. `CurvedMetric` describes the members.
template <class Real>
struct FlatMetric {
  static constexpr bool curved = false;
  static constexpr ScalarOf<Real> lapse = 1;
  static constexpr ScalarOf<Real> volume = 1;

  FLUVIA_FN Vector<Real> lower(const Vector<Real>& vector) const { return vector; }
  FLUVIA_FN Vector<Real> raise(const Vector<Real>& covector) const { return covector; }
  FLUVIA_FN ScalarOf<Real> inverse(int i, int j) const { return i == j ? 1 : 0; }
  FLUVIA_FN Real coordinate_speed(const Real& speed, int) const { return speed; }
};

/// A spacetime at one point, in 3+1 form.
template <class Real>
struct CurvedMetric {
  static constexpr bool curved = true;
  Real lapse;
  Vector<Real> shift;
  Array<Real, 6> below;
  Array<Real, 6> above;
  Real volume;  ///< The root of the spatial metric's determinant.

  FLUVIA_FN explicit CurvedMetric(const Array<Real, metric_terms>& terms) : lapse(terms[0]) {
    for (int i = 0; i < 3; ++i) shift[i] = terms[1 + i];
    for (int i = 0; i < 6; ++i) below[i] = terms[4 + i];
    const Array<Real, 6>& g = below;
    above = {{g[3] * g[5] - g[4] * g[4], g[2] * g[4] - g[1] * g[5], g[1] * g[4] - g[2] * g[3],
              g[0] * g[5] - g[2] * g[2], g[1] * g[2] - g[0] * g[4], g[0] * g[3] - g[1] * g[1]}};
    const Real determinant = g[0] * above[0] + g[1] * above[1] + g[2] * above[2];
    const Real scale = 1 / determinant;
    for (int i = 0; i < 6; ++i) above[i] *= scale;
    volume = sqrt(determinant);
  }

  FLUVIA_FN Vector<Real> lower(const Vector<Real>& vector) const { return contract(below, vector); }
  FLUVIA_FN Vector<Real> raise(const Vector<Real>& covector) const { return contract(above, covector); }
  FLUVIA_FN Real inverse(int i, int j) const { return above[symmetric(i, j)]; }
  /// How fast a coordinate changes for what the normal observer sees move at `speed`.
  FLUVIA_FN Real coordinate_speed(const Real& speed, int axis) const { return lapse * speed - shift[axis]; }

  FLUVIA_FN static Vector<Real> contract(const Array<Real, 6>& g, const Vector<Real>& v) {
    return {{g[0] * v[0] + g[1] * v[1] + g[2] * v[2], g[1] * v[0] + g[3] * v[1] + g[4] * v[2],
             g[2] * v[0] + g[4] * v[1] + g[5] * v[2]}};
  }
};

}  // namespace fluvia::mhd
