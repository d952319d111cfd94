#pragma once

#include "kernel/table.hpp"
#include "reservoir/physics/phases.hpp"

namespace fluvia::reservoir {

/// VFPPROD or VFPINJ: the bottom-hole pressure, multilinear in five variables and extended beyond the table.
struct LiftTable {
  enum Axis : int { flow, water_ratio, gas_ratio, head_pressure, artificial_lift, axis_count };
  using Weights = Array<double, phase_count>;

  /// Each of the first three variables is one weighted sum of the surface rates, or a ratio of two.
  Array<Weights, 3> numerator;
  Array<Weights, 3> denominator;
  Array<int, axis_count> first_knot;  ///< In the pool of numbers that all tables share.
  Array<int, axis_count> knot_count;
  Array<int, axis_count> stride;
  int first_value;
  double datum_depth;

  template <class Real, class Head>
  FLUVIA_FN Real operator()(View<const double> pool, const Array<Real, phase_count>& rates, const Head& head,
                            double lift) const {
    const auto sum = [&](const Weights& w) {
      return w[water] * rates[water] + w[oil] * rates[oil] + w[gas] * rates[gas];
    };
    const auto ratio = [&](int axis) {
      const Real below = sum(denominator[axis]);
      return below > 1e-12 ? sum(numerator[axis]) / below : Real(0);
    };
    const Array<Real, axis_count> at = {sum(numerator[flow]), ratio(water_ratio), ratio(gas_ratio),
                                        Real(head), Real(lift)};

    Array<Real, axis_count> weight;
    int origin = first_value;
    for (int axis = 0; axis < axis_count; ++axis) {
      weight[axis] = Real(0);
      if (knot_count[axis] == 1) continue;
      const int left = find_interval(pool, first_knot[axis], knot_count[axis], value_of(at[axis]));
      weight[axis] = (at[axis] - pool[left]) / (pool[left + 1] - pool[left]);
      // A ratio grows without bound as its denominator vanishes, and the pressure must not follow it.
      if (axis == water_ratio || axis == gas_ratio) weight[axis] = min(weight[axis], 3);
      origin += (left - first_knot[axis]) * stride[axis];
    }
    Real pressure(0);
    for (int corner = 0; corner < 1 << axis_count; ++corner) {
      Real share(1);
      int place = origin;
      for (int axis = 0; axis < axis_count; ++axis) {
        const bool upper = (corner >> axis & 1) != 0;
        share *= upper ? weight[axis] : 1 - weight[axis];
        if (upper && knot_count[axis] > 1) place += stride[axis];
      }
      pressure += share * pool[place];
    }
    return pressure;
  }
};

}  // namespace fluvia::reservoir
