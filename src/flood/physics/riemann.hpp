#pragma once

#include "flood/physics/water.hpp"

namespace fluvia::flood {

enum class RiemannSolver { hllc, roe };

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

/// The well-balanced flux at a step in the bed, by the hydrostatic reconstruction of Chen and Noelle (SIAM
/// J. Numer. Anal. 55, 2017): unlike its forerunners, it lets a film feel the whole of a drop.
template <RiemannSolver solver, class Real>
FLUVIA_FN Flux<Real> balanced_flux(Side<Real> l, Side<Real> r, ScalarOf<Real> gravity) {
  constexpr ScalarOf<Real> half = 0.5F;
  const Real sill = min(max(l.level - l.depth, r.level - r.depth), min(l.level, r.level));
  const Real left_head = l.level - sill;
  const Real right_head = r.level - sill;
  l.depth = min(left_head, l.depth);
  r.depth = min(right_head, r.depth);
  const Flux<Real> free = solver == RiemannSolver::roe ? roe_flux(l, r, gravity) : hllc_flux(l, r, gravity);
  // Water that an allowance holds back keeps its momentum.
  const Real mass = clamp(free.mass, -r.allowance, l.allowance);
  const Real held = free.mass - mass;
  const auto rightward = free.mass > 0;
  const Real momentum = free.left - held * select(rightward, l.normal, r.normal);
  return {mass, momentum - gravity * l.depth * (left_head - half * l.depth),
          momentum - gravity * r.depth * (right_head - half * r.depth),
          free.tangential - held * select(rightward, l.tangential, r.tangential)};
}

}  // namespace fluvia::flood
