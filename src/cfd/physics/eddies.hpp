#pragma once

#include "cfd/physics/gas.hpp"

namespace fluvia::cfd {

/// Synthetic eddies that drift through a slab and force the flow there (Giangaspero, Witherden and Vincent,
/// AIAA J. 60 (2022) 1042). Positions are in the slab's own frame, whose x is the direction of drift.
template <class Scalar>
struct EddyForcing {
  /// An eddy is its centre and then the sign of each component of its velocity.
  static constexpr int numbers = 6;

  Scalar radius;
  Scalar decay;        ///< Of the Gaussian, per squared distance.
  Scalar amplitude;    ///< Of the velocity.
  Scalar rate;         ///< The speed of drift over the radius.
  Scalar compression;  ///< Density per streamwise velocity, by the strong Reynolds analogy.

  template <class Real, class Eddies>
  FLUVIA_FN void add(Array<Real, 5>& source, const Array<Real, 3>& x, const Real& density,
                     const Eddies& eddies) const {
    const auto in_slab = abs(x[0]) < radius;
    if (!any(in_slab)) return;
    auto velocity = tabulate<3>([](int) { return Real(0); });
    for (int first = 0; first < eddies.size; first += numbers) {
      const auto offset = tabulate<3>([&](int d) { return x[d] - eddies[first + d]; });
      const auto inside = max(abs(offset[0]), max(abs(offset[1]), abs(offset[2]))) < radius;
      if (!any(inside)) continue;
      const Real strength = select(inside, exp(-decay * dot(offset, offset)), 0);
      FLUVIA_UNROLL
      for (int d = 0; d < 3; ++d) velocity[d] += eddies[first + 3 + d] * strength;
    }
    constexpr Scalar quarter_turn = 1.5707963267948966;
    const Real window = select(in_slab, amplitude * rate * exp(-quarter_turn * square(x[0] / radius)), 0);
    source[0] += window * compression * velocity[0];
    FLUVIA_UNROLL
    for (int d = 0; d < 3; ++d) source[d + 1] += window * density * velocity[d];
    source[4] += window * amplitude * density * dot(velocity, velocity) / 2;
  }
};

}  // namespace fluvia::cfd
