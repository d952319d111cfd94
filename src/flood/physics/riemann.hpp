#pragma once

#include "flood/physics/water.hpp"

namespace fluvia::flood {

enum class RiemannSolver { hllc, roe };

/// In place of a crest's level, for faces that never have one.
struct NoCrest {};

template <class Real>
struct Waves {
  Real slowest;
  Real fastest;
};

/// The flux of mass and normal momentum across a fan of two waves (Harten, Lax and van Leer).
template <class Real>
FLUVIA_FN Flux<Real> two_wave_flux(const Side<Real>& l, const Side<Real>& r, const Waves<Real>& waves,
                                   ScalarOf<Real> gravity) {
  const Real low = min(waves.slowest, 0);
  const Real high = max(waves.fastest, 0);
  const Real inverse_width = 1 / nonzero(high - low);
  const Real left_mass = high * l.depth * (l.normal - low);
  const Real right_mass = low * r.depth * (r.normal - high);
  const Real pressure = gravity / 2 * (high * square(l.depth) - low * square(r.depth));
  const Real momentum = (left_mass * l.normal - right_mass * r.normal + pressure) * inverse_width;
  return {(left_mass - right_mass) * inverse_width, momentum, momentum, 0};
}

/// HLLC, with the wave speeds of Toro's two-rarefaction estimate.
template <class Real>
FLUVIA_FN Flux<Real> hllc_flux(const Side<Real>& l, const Side<Real>& r, ScalarOf<Real> gravity) {
  constexpr ScalarOf<Real> half = 0.5F;
  const Real left_celerity = sqrt(gravity * l.depth);
  const Real right_celerity = sqrt(gravity * r.depth);
  const Real velocity = half * (l.normal + r.normal) + (left_celerity - right_celerity);
  const Real celerity = half * (left_celerity + right_celerity + half * (l.normal - r.normal));
  Flux<Real> flux = two_wave_flux(l, r,
                                  {min(l.normal - left_celerity, velocity - celerity),
                                   max(r.normal + right_celerity, velocity + celerity)},
                                  gravity);
  flux.tangential = flux.mass * select(flux.mass > 0, l.tangential, r.tangential);
  return flux;
}

/// Roe's flux, whose two gravity waves form a fan. Where a rarefaction straddles the face or runs on to dry
/// ground, its wave takes Einfeldt's speed, as an entropy fix.
template <class Real>
FLUVIA_FN Flux<Real> roe_flux(const Side<Real>& l, const Side<Real>& r, ScalarOf<Real> gravity) {
  constexpr ScalarOf<Real> half = 0.5F;
  const Real left_celerity = sqrt(gravity * l.depth);
  const Real right_celerity = sqrt(gravity * r.depth);
  const Real right_share = right_celerity / nonzero(left_celerity + right_celerity);
  const Real velocity = l.normal + right_share * (r.normal - l.normal);
  const Real celerity = sqrt(gravity * half * (l.depth + r.depth));
  Waves<Real> waves{velocity - celerity, velocity + celerity};
  const Waves<Real> outer{l.normal - left_celerity, r.normal + right_celerity};
  waves.slowest = select(outer.slowest < 0 && (r.normal > right_celerity || r.depth <= 0),
                         min(waves.slowest, outer.slowest), waves.slowest);
  waves.fastest = select(outer.fastest > 0 && (l.normal < -left_celerity || l.depth <= 0),
                         max(waves.fastest, outer.fastest), waves.fastest);
  Flux<Real> flux = two_wave_flux(l, r, waves, gravity);
  const Real shear = r.tangential - l.tangential;
  const Real carried = (1 - right_share) * r.depth * r.normal - right_share * l.depth * l.normal;
  flux.tangential = flux.mass * (l.tangential + right_share * shear) +
                    half * shear * (carried - abs(velocity) * left_celerity * right_celerity * (1 / gravity));
  return flux;
}

/// Slow water that climbs a step keeps its discharge and its energy, up to critical flow, and so crosses a
/// crest as it does a broad-crested weir. `side` has been cut from the depth `below`. `ahead` is 1 for the
/// left side and -1 for the right, and `fall` how far the other side's level is lower. Returns what this adds
/// to the flux of momentum that the side's own cell and the step bear.
template <class Real>
FLUVIA_FN Real climb(Side<Real>& side, const Real& below, const Real& fall, ScalarOf<Real> ahead,
                     ScalarOf<Real> gravity) {
  constexpr ScalarOf<Real> half = 0.5F;
  const Real depth = side.depth;
  const Real speed = ahead * side.normal;
  const auto climbs = min(min(below - depth, fall), min(speed, depth)) > 0;
  if (!any(climbs)) return 0;

  // It takes a fall to speed the water up. Else a ripple's speed would be magnified at each step, and grow.
  constexpr ScalarOf<Real> full_fall = 0.1F;  // As a share of the depth on the sill.
  const Real discharge = speed * (depth + (below - depth) * min(fall / nonzero(full_fall * depth), 1));
  const Real critical = sqrt(ScalarOf<Real>(2. / 3) * (gravity * depth + half * square(speed)));
  Real faster = speed;
  FLUVIA_UNROLL
  for (int iteration = 0; iteration < 2; ++iteration) {
    faster = select(climbs, max(speed, min(discharge / nonzero(side.depth), critical)), speed);
    side.depth = depth - (faster - speed) * (faster + speed) * (half / gravity);
  }
  side.normal = ahead * faster;
  return half * gravity * (side.depth - depth) * (side.depth + depth) +
         side.depth * faster * (faster - speed);
}

/// The well-balanced flux at a step in the bed, by the hydrostatic reconstruction of Chen and Noelle (SIAM
/// J. Numer. Anal. 55, 2017): unlike its forerunners, it lets a film feel the whole of a drop. No water
/// passes below `crest`, which is a level or `NoCrest`.
template <RiemannSolver solver, class Real, class Crest>
FLUVIA_FN Flux<Real> balanced_flux(Side<Real> l, Side<Real> r, const Crest& crest, ScalarOf<Real> gravity) {
  constexpr ScalarOf<Real> half = 0.5F;
  const Real sill = min(max(l.level - l.depth, r.level - r.depth), min(l.level, r.level));
  Real left_head = l.level - sill;
  Real right_head = r.level - sill;
  if constexpr (!is_same<Crest, NoCrest>) {
    left_head = clamp(l.level - crest, 0, left_head);
    right_head = clamp(r.level - crest, 0, right_head);
  }
  // A step under 5% of the depth is left to the hydrostatic cut alone, which spares smooth beds the work.
  constexpr ScalarOf<Real> unmarked = 0.95F;
  const Real left_below = unmarked * l.depth;
  const Real right_below = unmarked * r.depth;
  l.depth = min(left_head, l.depth);
  r.depth = min(right_head, r.depth);
  Real left_bears = gravity * l.depth * (left_head - half * l.depth);
  Real right_bears = gravity * r.depth * (right_head - half * r.depth);
  if (any(left_below > left_head || right_below > right_head)) {
    left_bears += climb(l, left_below, l.level - r.level, 1, gravity);
    right_bears += climb(r, right_below, r.level - l.level, -1, gravity);
  }
  const Flux<Real> free = solver == RiemannSolver::roe ? roe_flux(l, r, gravity) : hllc_flux(l, r, gravity);
  // Water that an allowance holds back keeps its momentum.
  const Real mass = clamp(free.mass, -r.allowance, l.allowance);
  const Real held = free.mass - mass;
  const auto rightward = free.mass > 0;
  const Real momentum = free.left - held * select(rightward, l.normal, r.normal);
  return {mass, momentum - left_bears, momentum - right_bears,
          free.tangential - held * select(rightward, l.tangential, r.tangential)};
}

}  // namespace fluvia::flood
