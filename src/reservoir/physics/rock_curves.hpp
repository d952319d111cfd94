#pragma once

#include "kernel/dual.hpp"
#include "kernel/table.hpp"
#include "reservoir/physics/features.hpp"

// Relative permeabilities and capillary pressures from tables, with end-point scaling.

namespace fluvia::reservoir {

/// A relative permeability depends on its own phase's saturation, a capillary pressure on that of water or
/// gas.
enum RockCurve : int {
  water_permeability,
  gas_permeability,
  oil_in_water_permeability,
  oil_in_gas_permeability,
  water_capillary_pressure,
  gas_capillary_pressure,
  rock_curve_count,
};

struct SaturationTables {
  /// A region's constants: its tables' own end points, then the exponent of Stone's first model.
  static constexpr int stone_exponent = end_point_count;
  static constexpr int constant_count = end_point_count + 1;

  View<const double> constants;
  Tables<double> curves;  ///< Each region's `RockCurve`s, constant beyond their ends.
};

/// The three saturations that scaling maps onto each other. For a relative permeability they are where
/// it leaves zero, where the phase that it displaces becomes immobile, and where it ends.
template <class Value>
struct Anchors {
  Value low;
  Value middle;
  Value high;
};

template <class Points>
FLUVIA_FN auto anchors(bool oily, RockCurve curve, const Points& at) {
  using Result = Anchors<decltype(at(swl))>;
  switch (curve) {
    case water_permeability: return Result{at(swcr), oily ? 1 - at(sowcr) - at(sgl) : 1 - at(sgcr), at(swu)};
    case gas_permeability: return Result{at(sgcr), oily ? 1 - at(sogcr) - at(swl) : 1 - at(swcr), at(sgu)};
    case oil_in_water_permeability: return Result{at(sowcr), 1 - at(swcr) - at(sgl), 1 - at(swl) - at(sgl)};
    case oil_in_gas_permeability: return Result{at(sogcr), 1 - at(sgcr) - at(swl), 1 - at(swl) - at(sgl)};
    case water_capillary_pressure: return Result{at(swl), at(swl), at(swu)};
    default: return Result{at(sgl), at(sgl), at(sgu)};
  }
}

/// The end points that give a curve's greatest value and its value at the middle anchor.
FLUVIA_FN constexpr Array<EndPoint, 2> height_points(RockCurve curve) {
  switch (curve) {
    case water_permeability: return {krw, krwr};
    case gas_permeability: return {krg, krgr};
    case oil_in_water_permeability: return {kro, krorw};
    case oil_in_gas_permeability: return {kro, krorg};
    case water_capillary_pressure: return {pcw, pcw};
    default: return {pcg, pcg};
  }
}

/// The piecewise linear map that takes one set of anchors to another, and is constant beyond them.
template <class Real, class From, class To>
FLUVIA_FN Real remap(const Real& saturation, const Anchors<From>& from, const Anchors<To>& to,
                     bool three_point) {
  constexpr double least_span = 1e-9;
  const auto line = [&](const auto& x0, const auto& x1, const auto& y0, const auto& y1) {
    return y0 + (saturation - x0) * ((y1 - y0) / max(x1 - x0, least_span));
  };
  if (!three_point) return clamp(line(from.low, from.high, to.low, to.high), to.low, to.high);
  const Real mapped = select(saturation < from.middle, line(from.low, from.middle, to.low, to.middle),
                             line(from.middle, from.high, to.middle, to.high));
  return select(saturation > from.high, to.high, clamp(mapped, to.low, to.high));
}

/// One set of a cell's curves. `own(plane)` is a plane of the cell's end points.
template <class Region, class Own, class Spec = VariableSpec>
struct RockCurves {
  const SaturationTables& tables;
  Spec spec;
  CurveSet set;
  Region region;
  Own own;

  using Value = decltype(own(0) + 0.0);

  FLUVIA_FN auto constant(int k) const {
    return gather(tables.constants, region * SaturationTables::constant_count + k);
  }
  FLUVIA_FN bool scales(EndPoint point) const {
    return spec.features().scales_end_points() && spec.features().end_point_planes[set][point] >= 0;
  }
  FLUVIA_FN Value end_point(EndPoint point) const {
    return scales(point) ? own(spec.features().end_point_planes[set][point]) : Value(constant(point));
  }

  FLUVIA_FN Anchors<Value> span(RockCurve curve) const {
    return anchors(spec.features().has(oil), curve, [&](EndPoint point) { return end_point(point); });
  }

  template <class Real>
  FLUVIA_FN Real operator()(RockCurve curve, const Real& saturation) const {
    const bool capillary = curve >= water_capillary_pressure;
    Real in_table = saturation;
    if (!spec.features().scales_end_points())
      return tables.curves.at(region * rock_curve_count + curve, saturation)[0];
    if (scales(swl) || scales(swcr) || scales(swu) || scales(sgl) || scales(sgcr) || scales(sgu) ||
        scales(sowcr) || scales(sogcr)) {
      const auto table =
          anchors(spec.features().has(oil), curve, [&](EndPoint point) { return constant(point); });
      in_table = remap(saturation, span(curve), table, spec.features().three_point_scaling && !capillary);
    }
    const Real value = tables.curves.at(region * rock_curve_count + curve, in_table)[0];

    const Array<EndPoint, 2> heights = height_points(curve);
    if (!capillary && scales(heights[1])) return scale_in_two_parts(curve, saturation, value);
    return scales(heights[0]) ? value * stretch(heights[0]) : value;
  }

  /// The least saturation at which a relative permeability reaches `wanted`, or else its greatest value; by
  /// bisection.
  FLUVIA_FN Value saturation_at(RockCurve curve, const Value& wanted) const {
    constexpr double short_of_round_off = 1 - 1e-11;
    const Value value = short_of_round_off * min(wanted, (*this)(curve, Value(1)));
    using Plain = decltype(value_of(wanted));
    Plain low = value_of(span(curve).low);
    Plain high = 1;
    for (int halving = 0; halving < 40; ++halving) {
      const Plain middle = 0.5 * (low + high);
      const auto short_of = (*this)(curve, Value(middle)) < value;
      low = select(short_of, middle, low);
      high = select(short_of, high, middle);
    }
    if constexpr (is_same<Value, Plain>) {
      return low;
    } else {
      // The implicit-function theorem, with the slope from a second evaluation.
      const Value here = (*this)(curve, Value(low));
      const Plain slope = (*this)(curve, Value::variable(low, 0)).derivative[0] - here.derivative[0];
      return (value - here).chain(low, select(slope > 0, 1 / slope, 0));
    }
  }

 private:
  FLUVIA_FN Value stretch(EndPoint point) const {
    const auto in_table = constant(point);
    return select(in_table != 0, end_point(point) / in_table, 1);
  }

  template <class Real>
  FLUVIA_FN Real scale_in_two_parts(RockCurve curve, const Real& saturation, const Real& value) const {
    const EndPoint top = height_points(curve)[0];
    const EndPoint middle = height_points(curve)[1];
    const auto rise = constant(top) - constant(middle);
    const Anchors<Value> cell = span(curve);
    // Where the table is flat above the middle anchor, the scaled curve is a straight line.
    const Real progress =
        select(rise > 0, (value - constant(middle)) / rise,
               clamp((saturation - cell.middle) / max(cell.high - cell.middle, 1e-9), 0, 1));
    return select(value < constant(middle), value * stretch(middle),
                  end_point(middle) + progress * (end_point(top) - end_point(middle)));
  }
};

template <class Region, class Own>
FLUVIA_FN RockCurves<Region, Own> rock_curves(const SaturationTables& tables, const Features& features,
                                              CurveSet set, const Region& region, const Own& own) {
  return {tables, features, set, region, own};
}

}  // namespace fluvia::reservoir
