#pragma once

#include "flood/physics/friction.hpp"
#include "flood/physics/riemann.hpp"

// Levees and bridges, which lie along faces.

namespace fluvia::flood {

/// What a line does to one face. Both cells of the face see the same numbers.
template <class Real>
struct Barrier {
  static constexpr int numbers = 10;

  Real across;  ///< The part of the line's normal that lies along the face's normal.
  Real along;   ///< The part that lies along the face's tangent.

  /// A levee's discharge over that of an ideal broad-crested weir as long as the face; 0 without a levee.
  Real efficiency;
  Real crest;
  Real sill;      ///< The floor of a breach.
  Real breached;  ///< The share of the face that a breach has opened.

  Real open;  ///< The share of a bridge's span that its piers leave; 0 without a bridge.
  Real soffit;
  Real deck;
  Real loss;  ///< Velocity heads that the bridge takes beside those of its blockage.
};

/// Critical flow over a unit width, in m²/s, for an energy head above the crest: 1.705 H^1.5 on Earth.
template <class Real>
FLUVIA_FN Real critical_discharge(const Real& energy, ScalarOf<Real> gravity) {
  return ScalarOf<Real>(0.5443310539518174) * energy * sqrt(gravity * energy);
}

/// The most that passes a broad crest. Water that comes faster than its waves keeps its own discharge.
template <class Real>
FLUVIA_FN Real free_overflow(const Real& head, const Real& approach, ScalarOf<Real> gravity) {
  const Real velocity_head = min(square(approach) / (2 * gravity), head / 2);
  return max(critical_discharge(head + velocity_head, gravity), head * approach);
}

template <class Real>
struct Overflow {
  Real head;   ///< Above the lowest part of the crest.
  Real depth;  ///< The mean over the face's length.
  Real most;   ///< The unit discharge of free flow.
};

/// Water at `level` that heads for a levee at the speed `approach`. No crest is lower than the `ground`.
template <class Real>
FLUVIA_FN Overflow<Real> overflow(const Barrier<Real>& levee, const Real& level, const Real& ground,
                                  const Real& approach, ScalarOf<Real> gravity) {
  const Real over_crest = max(level - max(levee.crest, ground), 0);
  const Real over_sill = max(level - max(levee.sill, ground), 0);
  const Real intact = 1 - levee.breached;
  return {select(levee.breached > 0, over_sill, over_crest), intact * over_crest + levee.breached * over_sill,
          levee.efficiency * (intact * free_overflow(over_crest, approach, gravity) +
                              levee.breached * free_overflow(over_sill, approach, gravity))};
}

/// Turns the flux over a plain step at a levee's lowest level into that over the levee. Free flow follows the
/// weir's law. From the modular limit on, where the tailwater is at 2/3 of the head, the step's own flux
/// takes over, which stays stable as the levels meet.
template <class Real>
FLUVIA_FN Flux<Real> over_levee(const Flux<Real>& step, const Side<Real>& l, const Side<Real>& r,
                                const Barrier<Real>& levee, ScalarOf<Real> gravity) {
  const auto rightward = step.mass > 0;
  const Real sign = select(rightward, Real(1), Real(-1));
  const Real tangential = select(rightward, l.tangential, r.tangential);
  const Real approach =
      sign * (levee.across * select(rightward, l.normal, r.normal) + levee.along * tangential);
  const Overflow<Real> flow = overflow(levee, select(rightward, l.level, r.level),
                                       max(l.level - l.depth, r.level - r.depth), max(approach, 0), gravity);
  const Real freedom = square(clamp(3 * sign * (l.level - r.level) / nonzero(flow.head), 0, 1));
  const Real drowned = abs(step.mass) * flow.depth / nonzero(flow.head);
  const Real allowed = min(flow.most, select(rightward, l.allowance, r.allowance));
  const Real mass = min(drowned + freedom * (flow.most - drowned), allowed);
  const Real share = min(mass / nonzero(abs(step.mass)), 1);
  const auto here = levee.efficiency > 0;
  return {select(here, sign * mass, step.mass), select(here, share * step.left, step.left),
          select(here, share * step.right, step.right),
          select(here, sign * mass * tangential, step.tangential)};
}

/// The head that a bridge takes, in velocity heads of the flow through the face. The jet through what piers
/// and deck leave open contracts by Weisbach's coefficient, and then loses its excess speed (Borda and
/// Carnot).
template <class Real>
FLUVIA_FN Real bridge_loss(const Barrier<Real>& bridge, const Real& level, const Real& depth) {
  using Scalar = ScalarOf<Real>;
  const Real below = bridge.open * clamp(bridge.soffit - (level - depth), 0, depth);
  const Real above = clamp(level - bridge.deck, 0, depth);
  const Real opening = max((below + above) / nonzero(depth), Scalar(1e-4));
  const Real contraction = Scalar(0.63) + Scalar(0.37) * opening * square(opening);
  const Real loss = bridge.loss + square(1 / (contraction * opening) - 1);
  // A face at an angle to the bridge sees only a part of the speed.
  return select(bridge.open > 0, loss / max(square(bridge.across), Scalar(0.1)), 0);
}

/// Raises the side that the water flows to by the head that a bridge takes, so that a Riemann solver sees no
/// jump in steady flow. The loss is implicit in the velocity at the face, and so never turns the flow back.
template <class Real>
FLUVIA_FN void pass_bridge(Side<Real>& l, Side<Real>& r, const Barrier<Real>& bridge,
                           ScalarOf<Real> gravity) {
  const Real level = max(l.level, r.level);
  const Real depth = max(level - max(l.level - l.depth, r.level - r.depth), dry_depth<Real>());
  const Real loss = bridge_loss(bridge, level, depth);
  const Real celerity = sqrt(gravity * depth);
  const Real drop = clamp(l.level - r.level, -depth, depth);
  const Real unhindered = (l.normal + r.normal + gravity * drop / celerity) / 2;
  const Real velocity = unhindered * friction_factor(loss / (4 * celerity), abs(unhindered));
  const Real head = loss * square(velocity) / (2 * gravity);
  l.level += select(velocity < 0, head, 0);
  r.level += select(velocity > 0, head, 0);
}

/// `balanced_flux` at faces of which some have a levee or a bridge.
template <RiemannSolver solver, class Real>
FLUVIA_FN Flux<Real> barrier_flux(Side<Real> l, Side<Real> r, const Real& ridge, const Barrier<Real>& barrier,
                                  ScalarOf<Real> gravity) {
  if (any(barrier.open > 0)) pass_bridge(l, r, barrier, gravity);
  const auto levee = barrier.efficiency > 0;
  const Real lowest = select(levee, select(barrier.breached > 0, barrier.sill, barrier.crest), ridge);
  const Flux<Real> flux = balanced_flux<solver>(l, r, lowest, gravity);
  return any(levee) ? over_levee(flux, l, r, barrier, gravity) : flux;
}

}  // namespace fluvia::flood
