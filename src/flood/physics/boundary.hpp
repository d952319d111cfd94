#pragma once

#include "flood/physics/friction.hpp"

namespace fluvia::flood {

/// A case has no `normal_flow`: on the device, that is an outflow over ground that falls towards it. The
/// device has no `rating`, which the host turns into another kind for each step.
enum class BoundaryKind : int { wall, outflow, discharge, depth, level, rating, normal_flow };

/// What is given at a boundary face.
template <class Real, class Int>
struct FaceCondition {
  Int kind;
  /// The unit discharge that enters, a depth or a level. An outflow has the level far beyond it, and a normal
  /// flow the slope over the square of Manning's n.
  Real value;
  Real far_speed;  ///< Outward, far beyond an outflow.

  FLUVIA_FN auto is(BoundaryKind wanted) const { return kind == static_cast<int>(wanted); }
};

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

/// The velocity u across a boundary that solves u sqrt(u² + t²) = `drive`, where t is that along it.
template <class Real>
FLUVIA_FN Real balanced_speed(const Real& drive, const Real& tangential) {
  const Real along = square(tangential) / 2;
  return drive / sqrt(nonzero(along + sqrt(square(along) + square(drive))));
}

/// The outward velocity at which friction balances the slope across a boundary, by Manning's formula. Water
/// that arrives faster than its waves cannot be controlled from downstream, and keeps its own.
template <class Real>
FLUVIA_FN Real normal_flow_speed(const Side<Real>& inner, const Real& slope_over_n2, const Real& celerity) {
  const Real speed =
      balanced_speed(slope_over_n2 / manning_resistance(inner.depth, Real(1)), inner.tangential);
  return select(inner.normal > celerity, inner.normal, min(speed, 2 * celerity));
}

/// Moves `outer` towards the undisturbed water far beyond an outflow, so that waves leave and the level
/// cannot drift. It does so as far as the flow heads out: a current along the boundary is left alone.
template <class Real, class Mask>
FLUVIA_FN void open_to_far_water(const Mask& open, const Real& far_level, const Real& far_speed,
                                 const Side<Real>& inner, Side<Real>& outer) {
  constexpr ScalarOf<Real> at_rest = 1e-8F;
  const Real heading =
      (square(max(inner.normal, 0)) + at_rest) / (square(inner.normal) + square(inner.tangential) + at_rest);
  const Real share = select(open, heading, 0);
  const Real fall = share * clamp(inner.level - far_level, 0, inner.depth);
  outer.depth -= fall;
  outer.level -= fall;
  // Beyond a free overfall there is no water to hold the flow back.
  const Real slowing = share * max(outer.normal - far_speed, 0);
  outer.normal -= select(far_level > inner.level - inner.depth, slowing, 0);
}

/// The water beyond a boundary face, whose normal points outward. A prescribed flux of mass is imposed
/// through the allowances of both sides.
template <class Real, class Int>
FLUVIA_FN Side<Real> water_beyond(Side<Real>& inner, const FaceCondition<Real, Int>& condition,
                                  ScalarOf<Real> gravity) {
  const auto wall = condition.is(BoundaryKind::wall);
  Side<Real> outer = inner;
  outer.normal = select(wall, -inner.normal, abs(inner.normal));
  outer.allowance = 0;
  inner.allowance = select(wall, 0, inner.allowance);
  if (!any(!wall)) return outer;

  const Real& value = condition.value;
  const Real inner_celerity = sqrt(gravity * inner.depth);
  const auto open = condition.is(BoundaryKind::outflow);
  const auto sloping = condition.is(BoundaryKind::normal_flow);
  if (any(open)) open_to_far_water(open, value, condition.far_speed, inner, outer);
  if (any(sloping)) {
    const Real speed = normal_flow_speed(inner, select(sloping, value, 0), inner_celerity);
    outer.normal = select(sloping, speed, outer.normal);
  }
  const auto given = !wall && !open && !sloping;
  if (!any(given)) return outer;

  const auto fed = condition.is(BoundaryKind::discharge);
  const Real bed = inner.level - inner.depth;
  const Real invariant = inner.normal + 2 * inner_celerity;
  const Real discharge = max(value, -inner.allowance);
  Real depth = max(select(condition.is(BoundaryKind::level), value - bed, value), 0);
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
