#pragma once

#include "reservoir/kernels/well_data.hpp"

namespace fluvia::reservoir {

struct LiftTablesView {
  View<const LiftTable> tables;
  View<const double> pool;
};

/// The terms of a well's equations that act at its top. `Given` is the kind of number of what is fixed for a
/// solution: a plain one, but for the adjoint. An array among the members would keep them all out of
/// registers.
template <class Spec, class Real, class Given>
struct WellTop {
  static constexpr int B = Spec::block_size;

  const WellSetting& well;
  const SegmentState<Real, B>& state;
  const Array<Given, B>& injected;

  /// The amount of a component that passes, in the well's own direction.
  FLUVIA_FN Real amount(int c) const {
    return well.direction > 0 ? state.rate * state.fractions[c] : -state.rate * injected[c];
  }

  FLUVIA_FN Real rate_of(int control) const {
    Real rate(0);
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 0; c < B; ++c) rate += well.weights[control][c] * amount(c);
    return rate;
  }

  /// What injection adds to the mixing of a component.
  FLUVIA_FN Real mixing(int c) const {
    return well.direction < 0 ? max(-state.rate, 0) * (injected[c] - state.fractions[c]) : Real(0);
  }

  /// The bottom-hole pressure that a tubing-head pressure asks for at the present rates.
  FLUVIA_FN Real tubing_pressure(const WellsView& wells, const LiftTablesView& lift, const Given& head,
                                 const Given& density) const {
    if constexpr (!Spec::features().tubing) return Real(0);
    const LiftTable& table = lift.tables[well.lift_table];
    const Array<Real, phase_count> rates = {rate_of(water_rate), rate_of(oil_rate), rate_of(gas_rate)};
    const double below = wells.segments[well.first_segment].depth - table.datum_depth;
    return table(lift.pool, rates, head, well.artificial_lift) + density * wells.gravity * below;
  }

  /// The equation that holds the well to the `limit` of a `Control`.
  FLUVIA_FN Real control_row(const WellsView& wells, const LiftTablesView& lift, int control,
                             const Given& limit, const Given& density) const {
    if (control == bottom_hole_pressure) return (state.pressure - limit) / pressure_unit;
    if (control != tubing_head_pressure) return rate_of(control) - limit;
    return (state.pressure - tubing_pressure(wells, lift, limit, density)) / pressure_unit;
  }
};

}  // namespace fluvia::reservoir
