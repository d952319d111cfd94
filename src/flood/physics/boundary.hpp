#pragma once

#include "flood/physics/friction.hpp"

namespace fluvia::flood {

enum class BoundaryKind : int { wall, outflow, discharge, depth, level };

/// The celerity of a unit discharge that enters on the outgoing characteristic `invariant` = u + 2c, or at
/// critical depth if that is deeper. Newton's method climbs to the root from below.
template <class Real>
FLUVIA_FN Real inflow_celerity(const Real& discharge, const Real& invariant, ScalarOf<Real> gravity) {
  const Real critical_cubed = nonzero(gravity * discharge);
  const Real critical = 1 / inverse_cube_root(critical_cubed);
  Real celerity = max(critical, invariant / 2);
  for (int iteration = 0; iteration < 4; ++iteration) {
    const Real speed = critical_cubed / square(celerity);
    celerity = max(critical, celerity - (2 * celerity - speed - invariant) / (2 + 2 * speed / celerity));
  }
  return celerity;
}

/// The water beyond a boundary face, whose normal points outward. `value` is a depth, a level, or the unit
/// discharge that enters. A prescribed flux of mass is imposed through the allowances of both sides.
template <class Real, class Int>
FLUVIA_FN Side<Real> water_beyond(Side<Real>& inner, const Int& kind, const Real& value,
                                  ScalarOf<Real> gravity) {
  const auto is = [&](BoundaryKind wanted) { return kind == static_cast<int>(wanted); };
  Side<Real> outer = inner;
  outer.normal = select(is(BoundaryKind::wall), -inner.normal, abs(inner.normal));
  outer.allowance = 0;
  inner.allowance = select(is(BoundaryKind::wall), 0, inner.allowance);
  const auto given = !is(BoundaryKind::wall) && !is(BoundaryKind::outflow);
  if (!any(given)) return outer;

  const auto fed = is(BoundaryKind::discharge);
  const Real bed = inner.level - inner.depth;
  const Real invariant = inner.normal + 2 * sqrt(gravity * inner.depth);
  const Real discharge = max(value, -inner.allowance);
  Real depth = max(select(is(BoundaryKind::level), value - bed, value), 0);
  if (any(fed)) depth = select(fed, square(inflow_celerity(discharge, invariant, gravity)) / gravity, depth);
  const Real celerity = sqrt(gravity * depth);
  // No characteristic leaves against a supercritical inflow, so the inflow is critical at most.
  const Real normal = max(invariant - 2 * celerity, -celerity);
  outer.depth = select(given, depth, outer.depth);
  outer.level = select(given, bed + depth, outer.level);
  outer.normal = select(given, normal, outer.normal);
  outer.tangential = select(given && normal < 0, 0, outer.tangential);
  outer.allowance = select(fed, discharge, select(given, infinity<ScalarOf<Real>>(), outer.allowance));
  inner.allowance = select(fed, -discharge, inner.allowance);
  return outer;
}

}  // namespace fluvia::flood
