#pragma once

#include "reservoir/physics/rock_curves.hpp"

namespace fluvia::reservoir {

/// The path of a non-wetting phase below the greatest saturation that it has reached: `factor` times the
/// imbibition curve at `offset + slope * saturation`.
template <class Value>
struct ScanningCurve {
  Value turning_point;
  Value offset;
  Value slope;
  Value factor;

  template <class Drainage, class Imbibition, class Real>
  FLUVIA_FN Real operator()(const Drainage& draining, const Imbibition& imbibing, RockCurve curve,
                            const Real& saturation) const {
    const Real bounding = draining(curve, saturation);
    const auto scanning = saturation < turning_point;
    if (!any(scanning)) return bounding;
    return select(scanning, factor * imbibing(curve, offset + slope * saturation), bounding);
  }
};

/// Carlson (1981): the imbibition curve, shifted to meet the drainage curve at the turning point.
template <class Drainage, class Imbibition, class Value>
FLUVIA_FN ScanningCurve<Value> carlson_scan(const Drainage& draining, const Imbibition& imbibing,
                                            RockCurve curve, const Value& turning_point) {
  const Value reached = draining(curve, turning_point);
  const Value offset = imbibing.saturation_at(curve, reached) - turning_point;
  // Where the imbibition curve is flat, it may meet the turning point as it stands.
  const auto meets = offset < -1e-6 && imbibing(curve, turning_point) <= reached * (1 + 1e-9);
  return {turning_point, select(meets, Value(0), offset), Value(1), Value(select(reached > 0, 1.0, 0.0))};
}

/// What stays trapped after a reversal at `turning_point` (Land 1968), with the deck's `modification`
/// that keeps the scanning curve from growing vertical.
template <class Drainage, class Imbibition, class Value>
FLUVIA_FN Value trapped_saturation(const Drainage& draining, const Imbibition& imbibing, RockCurve curve,
                                   const Value& turning_point, double modification) {
  const Anchors<Value> span = draining.span(curve);
  const Value excess = max(turning_point - span.low, 0);
  const Value land =
      1 / max(imbibing.span(curve).low - span.low, 1e-12) - 1 / max(span.high - span.low, 1e-12);
  return span.low + excess / (1 + modification * (span.high - turning_point) + land * excess);
}

/// Killough (1976): the imbibition curve, squeezed between the trapped saturation and the turning point.
template <class Drainage, class Imbibition, class Value>
FLUVIA_FN ScanningCurve<Value> killough_scan(const Drainage& draining, const Imbibition& imbibing,
                                             RockCurve curve, const Value& turning_point,
                                             double modification) {
  const Value trapped = trapped_saturation(draining, imbibing, curve, turning_point, modification);
  const Value critical = imbibing.span(curve).low;
  const Value greatest = draining.span(curve).high;
  const Value slope = (greatest - critical) / max(turning_point - trapped, 1e-9);
  return {turning_point, critical - slope * trapped, slope,
          draining(curve, turning_point) / max(imbibing(curve, greatest), 1e-30)};
}

/// Killough's weight of the imbibition capillary pressure, once the non-wetting phase has given up `retreat`
/// of the saturation `range` that it can.
template <class Real, class Value>
FLUVIA_FN Real capillary_imbibition_weight(const Real& retreat, const Value& range, double curvature) {
  const Value whole = max(range, 1e-9);
  const Real part = clamp(retreat, 0, whole);
  return part * (whole + curvature) / (whole * (part + curvature));
}

}  // namespace fluvia::reservoir
