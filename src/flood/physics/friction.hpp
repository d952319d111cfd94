#pragma once

#include "flood/physics/water.hpp"

namespace fluvia::flood {

/// x^(-1/3) for x in the range of `float`, to 1e-11 in double precision, without a division or a call.
/// A third of the bits of a float, taken from a constant, is within 4%; a binomial series does the rest.
template <class Real>
FLUVIA_FN Real inverse_cube_root(const Real& x) {
  using Scalar = ScalarOf<Real>;
  using Single = decltype(convert<float>(x));
  using Int = decltype(convert<int>(x));
  const Single bits = convert<float>(bit_cast<Int>(convert<float>(x)));
  Real root = convert<Scalar>(bit_cast<Single>(convert<int>(1419940000.F - bits * (1.F / 3))));
  const Real miss = 1 - x * root * square(root);
  root +=
      root * miss *
      (Scalar(1. / 3) + Scalar(2. / 9) * miss + square(miss) * (Scalar(14. / 81) + Scalar(35. / 243) * miss));
  if constexpr (is_same<Scalar, double>) root += root * Scalar(1. / 3) * (1 - x * root * square(root));
  return root;
}

/// What Manning's law takes off a unit speed in a second, at that speed. `drag` is g n².
template <class Real>
FLUVIA_FN Real manning_resistance(const Real& depth, const Real& drag) {
  return drag * square(square(inverse_cube_root(max(depth, dry_depth<Real>()))));
}

/// The share of its speed that water keeps against a resistance times the step, by a backward Euler step
/// solved exactly.
template <class Real>
FLUVIA_FN Real friction_factor(const Real& resistance, const Real& speed) {
  constexpr ScalarOf<Real> half = 0.5F;
  return 1 / (half + sqrt(half * half + resistance * speed));
}

/// The viscosity of the turbulence that the bed stirs up: `mixing` times the depth times the friction
/// velocity (Fischer et al., Mixing in Inland and Coastal Waters, 1979, chapter 5).
template <class Real>
FLUVIA_FN Real eddy_viscosity(const Real& depth, const Real& speed, const Real& resistance,
                              ScalarOf<Real> mixing) {
  return mixing * depth * sqrt(resistance * depth) * speed;
}

}  // namespace fluvia::flood
