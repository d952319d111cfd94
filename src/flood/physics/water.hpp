#pragma once

#include "kernel/math.hpp"

namespace fluvia::flood {

/// Water no deeper than this, in metres, stays where it is.
template <class Real>
FLUVIA_FN constexpr ScalarOf<Real> dry_depth() {
  return ScalarOf<Real>(1e-6);
}

/// The level of a crest where there is none: below any ground.
template <class Real>
FLUVIA_FN constexpr ScalarOf<Real> no_crest() {
  return -1e9F;
}

/// Keeps a divisor from 0.
template <class Real>
FLUVIA_FN Real nonzero(const Real& divisor) {
  return max(divisor, ScalarOf<Real>(1e-20));
}

/// The water at a point, or a difference or a slope of it.
template <class Real>
struct Water {
  Real depth;
  Real level;
  Real u;
  Real v;

  FLUVIA_FN Water operator+(const Water& b) const {
    return {depth + b.depth, level + b.level, u + b.u, v + b.v};
  }
  FLUVIA_FN Water operator-(const Water& b) const {
    return {depth - b.depth, level - b.level, u - b.u, v - b.v};
  }
  FLUVIA_FN Water operator*(const Real& k) const { return {depth * k, level * k, u * k, v * k}; }
};

/// The water on one side of a face, with its velocity in the face's frame.
template <class Real>
struct Side {
  Real depth;
  Real level;
  Real normal;
  Real tangential;
  Real allowance;  ///< The most that may leave this side through the face, in m²/s.
};

/// What crosses a unit length of a face, from left to right. The flux of normal momentum differs between
/// the two sides by the bed's reaction. It leaves out the side's own pressure, which the cell counts with
/// the slope of its level.
template <class Real>
struct Flux {
  Real mass;
  Real left;
  Real right;
  Real tangential;
};

/// A face's claim on its cell's water, in m/s. Summed over the faces, each times its length over the cell's
/// area, the claims give the Courant number for a second.
template <class Real>
FLUVIA_FN Real claim(const Real& celerity, const Real& outward_velocity) {
  return ScalarOf<Real>(0.5) * celerity + max(outward_velocity, 0);
}

/// A face's allowance for each unit of its claim. Together the faces may take just under all of the water,
/// so no depth turns negative, whatever the fluxes and the step. Smooth flow stays below the allowance.
template <class Real>
FLUVIA_FN Real allowance_per_claim(const Real& depth, const Real& courant_number) {
  return ScalarOf<Real>(0.999) * depth / nonzero(courant_number);
}

/// The share of a cell's water that eddies may exchange in a step, beside what flows, if it is to stay
/// stable.
template <class Real>
FLUVIA_FN Real room_to_mix(const Real& courant_number) {
  return max(1 - courant_number, 0);
}

}  // namespace fluvia::flood
