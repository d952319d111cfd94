#pragma once

#include "reservoir/kernels/well_coupling.hpp"

namespace fluvia::reservoir {

/// The bars of what a solution of a well gives.
struct WellOutputBars {
  double pressure;
  double top_density;
  Amounts rate;
};

struct ConnectionOutputBars {
  double pressure;
  Amounts rate;
};

/// The bars of what it is given.
struct WellInputBars {
  double limit;        ///< The one that holds it.
  double limit_slope;  ///< The derivative of the top segment's first equation by that.
  double top_density;
  /// The derivatives of the top segment's equations by the first cell's pressure, through the injected heat.
  Array<double, max_components + 1> injection_slopes;
};

struct ConnectionInputBars {
  double head;
  double factor;
};

struct WellBarsView {
  View<WellOutputBars> well_outputs;
  View<ConnectionOutputBars> connection_outputs;
  View<WellInputBars> well_inputs;
  View<ConnectionInputBars> connection_inputs;
  View<double> by_cell;  ///< For each slot, the bars of whatever the sandfaces are differentiated by.
};

/// Solves with the transpose of a well's factored equations.
template <int B>
struct TransposedWell {
  using Column = Array<double, B + 1>;

  const WellsView& wells;
  const WellSetting& well;

  FLUVIA_FN int slot_at(int k) const { return wells.open_slots[well.first_slot + k]; }
  FLUVIA_FN const Column& solution(int segment) const { return wells.segment_system<B>(segment).values; }

  /// The right side is what the bars of the inflows, in each connection's `change`, give the segments'
  /// unknowns, plus `extra(segment)`.
  template <class Team, class Extra>
  FLUVIA_FN void solve(const Team& team, Extra&& extra) const {
    team.for_each(well.open_count > 0 ? well.segment_count : 0, [&](int s) {
      const int segment = well.first_segment + s;
      Column sum = extra(segment);
      for (int k = wells.segments[segment].first_open; k < wells.segments[segment].end_open; ++k) {
        const ConnectionSystem<B>& connection = wells.connection_system<B>(wells.open_slots[k]);
        for (int c = 0; c < B; ++c) {
          for (int j = 0; j <= B; ++j) sum[j] += connection.change[c] * connection.inflow[c].derivative[j];
        }
      }
      wells.segment_system<B>(segment).values = sum;
    });
    team.once([&] {
      if (well.open_count > 0) sweep();
    });
  }

  /// What the solution gives a connection's inflows, through its segment's balances.
  FLUVIA_FN Array<double, B> through_balances(int slot) const {
    const int segment = wells.slots[slot].segment;
    const Column& y = solution(segment);
    double common = y[segment_rate];
    for (int k = segment_fractions; k <= B; ++k) common -= wells.unknowns[segment * (B + 1) + k] * y[k];
    Array<double, B> bars;
    for (int c = 0; c < B; ++c) bars[c] = common + (c > 0 ? y[segment_fractions + c - 1] : 0);
    return bars;
  }

  FLUVIA_FN double through_injection(const WellInputBars& inputs) const {
    double sum = 0;
    for (int j = 0; j <= B; ++j) sum += solution(well.first_segment)[j] * inputs.injection_slopes[j];
    return sum;
  }

 private:
  FLUVIA_FN static Column transposed_times(const Matrix<double, B + 1>& matrix, const Column& x) {
    Column y{};
    for (int i = 0; i <= B; ++i) {
      for (int j = 0; j <= B; ++j) y[j] += matrix[i][j] * x[i];
    }
    return y;
  }

  FLUVIA_FN void sweep() const {
    const int end = well.first_segment + well.segment_count;
    for (int s = end - 1; s >= well.first_segment; --s) {
      SegmentSystem<B>& system = wells.segment_system<B>(s);
      system.values = transposed_times(system.pivot, system.values);
      if (s == well.first_segment) break;
      Column& outlet = wells.segment_system<B>(wells.segments[s].outlet).values;
      outlet = outlet - transposed_times(system.by_outlet, system.values);
    }
    for (int s = well.first_segment + 1; s < end; ++s) {
      SegmentSystem<B>& system = wells.segment_system<B>(s);
      system.values = system.values - transposed_times(system.in_outlet, solution(wells.segments[s].outlet));
    }
  }
};

/// Leaves the transpose of C D⁻¹ B times x in `by_cell`.
struct RespondToEquations {
  using Launch = Teams<32, Work::light>;
  template <class Spec>
  struct Scratch {};
  WellsView wells;
  WellBarsView bars;
  View<const float> x;
  int rows;
  View<double> limit_bars;  ///< For each well, that of the limit which holds it, if x are the multipliers.

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    constexpr int B = Spec::block_size;
    const WellSetting& well = wells.settings[team.index()];
    const TransposedWell<B> transposed{wells, well};
    team.for_each(well.open_count, [&](int k) {
      const int slot = transposed.slot_at(k);
      for (int c = 0; c < B; ++c)
        wells.connection_system<B>(slot).change[c] = well.efficiency * x[c * rows + wells.slot_cells[slot]];
    });
    transposed.solve(team, [](int) { return Array<double, B + 1>{}; });
    team.once([&] {
      const double slope = bars.well_inputs[team.index()].limit_slope;
      limit_bars[team.index()] =
          well.open_count > 0 ? slope * transposed.solution(well.first_segment)[segment_pressure] : 0;
    });
    team.for_each(well.open_count, [&](int k) {
      const int slot = transposed.slot_at(k);
      const Array<double, B> inflow_bars = transposed.through_balances(slot);
      auto sum =
          wells.sandfaces.number<B>(slot, 0) *
          (Spec::features().thermal && k == 0 ? transposed.through_injection(bars.well_inputs[team.index()])
                                              : 0);
      for (int c = 0; c < B; ++c) sum += inflow_bars[c] * wells.connection_system<B>(slot).inflow[c];
      for (int j = 0; j < B; ++j)
        bars.by_cell[slot * B + j] = sum.derivative[ConnectionSystem<B>::first_cell_unknown + j];
    });
  }
};

/// Adds `sign` times the first `planes` of `by_cell` to the cells' bars.
template <class T>
struct AddToCells {
  using Launch = Items<>;
  WellsView wells;
  PerforatedCells perforated;
  View<const double> by_cell;
  View<T> bars;
  int rows;
  int planes;
  double sign;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    perforated.for_each_open(wells, item, [&](int slot, double) {
      for (int k = 0; k < planes; ++k)
        bars[k * rows + perforated.cells[item]] += sign * by_cell[slot * Spec::block_size + k];
    });
  }
};

}  // namespace fluvia::reservoir
