#pragma once

#include "reservoir/adjoint/kernels/well_bars.hpp"
#include "reservoir/kernels/well_conditions.hpp"
#include "reservoir/kernels/well_equations.hpp"

namespace fluvia::reservoir {

/// Through the solution of each well: from the bars of its outputs, and from the multipliers of its cells'
/// equations if there are any, to the bars of its inputs and of its sandfaces.
struct PullBackWells {
  using Launch = Teams<32, Work::uneven>;
  template <class Spec>
  struct Scratch {
    double first_pressure_bar;
  };
  CellsView cells;
  WellsView wells;
  LiftTablesView lift;
  WellBarsView bars;
  View<const double> multipliers;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    constexpr int B = Spec::block_size;
    const int w = team.index();
    const WellSetting& well = wells.settings[w];
    const auto injected = injected_stream<Spec>(cells, well, wells.first_pressure(well));
    const WellEquations<Spec> equations{cells, wells, well, injected};
    const TransposedWell<B> transposed{wells, well};
    team.for_each(well.open_count, [&](int k) {
      const int slot = transposed.slot_at(k);
      for (int c = 0; c < B; ++c) {
        const double multiplier =
            multipliers.size > 0 ? multipliers[c * cells.count + wells.slot_cells[slot]] : 0;
        wells.connection_system<B>(slot).change[c] =
            bars.connection_outputs[slot].rate[c] - well.efficiency * multiplier;
      }
    });
    transposed.solve(team, [&](int segment) { return through_outputs(equations, w, segment); });
    team.once([&] {
      bars.well_inputs[w] = {};
      if (well.open_count > 0) scratch.first_pressure_bar = through_top<Spec>(transposed, w);
    });
    team.for_each(well.open_count, [&](int k) {
      through_connection(equations, transposed, transposed.slot_at(k),
                         k == 0 ? scratch.first_pressure_bar : 0);
    });
  }

 private:
  template <class Top>
  FLUVIA_FN auto weighted_stream(const Top& top, int w) const {
    auto sum = top.amount(0) * 0;
    for (int c = 0; c < Top::B && wells.modes[w] != no_flow; ++c)
      sum += bars.well_outputs[w].rate[c] * top.amount(c);
    return sum;
  }

  /// What the reported pressures and rates give the unknowns of a segment.
  template <class Spec>
  FLUVIA_FN auto through_outputs(const WellEquations<Spec>& equations, int w, int segment) const {
    typename WellEquations<Spec>::Real sum(0);
    for (int k = wells.segments[segment].first_open; k < wells.segments[segment].end_open; ++k)
      sum +=
          bars.connection_outputs[wells.open_slots[k]].pressure * equations.pressure_at(wells.open_slots[k]);
    if (segment == equations.well.first_segment) {
      const auto state = equations.top_state();
      const auto top = equations.top(state);
      sum += bars.well_outputs[w].pressure * state.pressure + weighted_stream(top, w);
    }
    Array<double, Spec::block_size + 1> column;
    for (int j = 0; j < column.size; ++j) column[j] = sum.derivative[j];
    return column;
  }

  /// Returns the bar of the first cell's pressure.
  template <class Spec>
  FLUVIA_FN double through_top(const TransposedWell<Spec::block_size>& transposed, int w) const {
    constexpr int B = Spec::block_size;
    enum Variable : int { first_pressure, limit, density, variable_count };
    using Real = Dual<double, variable_count>;
    const WellSetting& well = transposed.well;
    const auto injected =
        injected_stream<Spec>(cells, well, Real::variable(wells.first_pressure(well), first_pressure));
    const SegmentState<Real, B> state(wells.unknowns, well.first_segment, false);
    const WellTop<Spec, Real, Real> top{well, state, injected};
    Array<Real, B + 1> rows{};
    if (const int mode = wells.modes[w]; mode >= 0 && mode < control_count) {
      rows[segment_pressure] = top.control_row(wells, lift, mode, Real::variable(well.limit[mode], limit),
                                               Real::variable(wells.top_densities[w], density));
    }
    for (int c = 1; c < B; ++c) rows[segment_fractions + c - 1] = top.mixing(c);
    Real sum = weighted_stream(top, w);
    WellInputBars& inputs = bars.well_inputs[w];
    for (int j = 0; j <= B; ++j) {
      sum -= transposed.solution(well.first_segment)[j] * rows[j];
      inputs.injection_slopes[j] = rows[j].derivative[first_pressure];
    }
    inputs.limit = sum.derivative[limit];
    inputs.limit_slope = rows[segment_pressure].derivative[limit];
    inputs.top_density = sum.derivative[density] + bars.well_outputs[w].top_density;
    return sum.derivative[first_pressure];
  }

  template <class Spec, int B>
  FLUVIA_FN void through_connection(const WellEquations<Spec>& equations, const TransposedWell<B>& transposed,
                                    int slot, double pressure_bar) const {
    enum Variable : int { head, factor };
    using Wide = typename ConnectionSystem<B>::Real;
    const auto inside = WellEquations<Spec>::Real::variable(equations.pressure_at(slot).value, head);
    Array<Wide, B> inflow;
    equations.find_inflow(slot, inside, Wide::variable(wells.slots[slot].factor, factor), false, inflow);
    const Array<double, B> inflow_bars =
        wells.connection_system<B>(slot).change - transposed.through_balances(slot);
    Wide sum = pressure_bar * wells.sandfaces.number<B>(slot, 0);
    for (int c = 0; c < B; ++c) sum += inflow_bars[c] * inflow[c];
    bars.connection_inputs[slot] = {
        equations.segmented() ? 0 : sum.derivative[head] + bars.connection_outputs[slot].pressure,
        sum.derivative[factor]};
    for (int j = 0; j < B; ++j)
      bars.by_cell[slot * B + j] = sum.derivative[ConnectionSystem<B>::first_cell_unknown + j];
  }
};

/// Through the heads: from their bars to those of the wells' last solution, of the factors and of the
/// sandfaces.
struct PullBackHeads {
  using Launch = Items<Work::uneven>;
  ComputeHeads heads;
  WellBarsView bars;

  template <class Spec>
  FLUVIA_FN void run(int w) const {
    constexpr int B = Spec::block_size;
    using Real = Dual<double, B + 1>;
    const WellColumn<Spec> column = heads.column_of<Spec>(w);
    Array<double, B> passing{};
    double below = 0;  // The bars of the heads from here down.
    double lower_half = 0;
    for (int k = column.well.open_count - 1; k >= 0; --k) {
      const int slot = column.slot_at(k);
      column.pass(k, passing);
      Array<Real, B> amounts;
      for (int c = 0; c < B; ++c) amounts[c] = Real::variable(passing[c], c);
      below += bars.connection_inputs[slot].head;
      const Real density = column.density(Real::variable(column.mean_pressure(k), B), amounts) *
                           (below * column.weight(k) + (k == 0 ? bars.well_inputs[w].top_density : 0));
      for (int c = 0; c < B; ++c) bars.connection_outputs[slot].rate[c] = density.derivative[c];
      bars.connection_outputs[slot].pressure = lower_half + 0.5 * density.derivative[B];
      lower_half = 0.5 * density.derivative[B];
    }
    bars.well_outputs[w] = {column.started ? lower_half : 0};

    // What a connection brings passes all those above it.
    using Wide = typename ConnectionSystem<B>::Real;
    Array<double, B> supply_bars{};
    for (int k = 0; k < column.well.open_count; ++k) {
      const int slot = column.slot_at(k);
      ConnectionOutputBars& outputs = bars.connection_outputs[slot];
      const auto supply = column.supply(k, Wide::variable(heads.wells.slots[slot].factor, 0));
      Wide sum = heads.wells.sandfaces.number<B>(slot, 0) *
                 (column.started ? 0 : outputs.pressure + (k == 0 ? lower_half : 0));
      for (int c = 0; c < B; ++c) {
        outputs.rate[c] = supply_bars[c] += outputs.rate[c];
        sum += supply_bars[c] * supply[c];
      }
      if (!column.started) outputs = {};
      bars.connection_inputs[slot].factor = sum.derivative[0];
      for (int j = 0; j < B; ++j)
        bars.by_cell[slot * B + j] = sum.derivative[ConnectionSystem<B>::first_cell_unknown + j];
    }
  }
};

}  // namespace fluvia::reservoir
