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
    const WellColumn<Spec> column = heads.column_of<Spec>(w);
    const double top_pressure_bar = through_stretches(column, bars.well_inputs[w].top_density);
    bars.well_outputs[w] = {column.started ? top_pressure_bar : 0};
    through_connections(column, top_pressure_bar);
  }

 private:
  /// Leaves with each connection the bars of its pressure, of the amounts that pass above it and, in place
  /// of its factor's, of the sum of the drawdowns from there down. Returns that of the pressure at the top.
  template <class Spec>
  FLUVIA_FN double through_stretches(const WellColumn<Spec>& column, double top_density_bar) const {
    constexpr int B = Spec::block_size;
    enum Variable : int { mean_pressure = B, last_rise, drawdown_sum, variable_count };
    using Real = Dual<double, variable_count>;
    const double all_weight = column.completed_weight();
    Array<double, B> passing{};
    double drawdowns = 0;
    double rise_bar = 0;   // The sum of the bars of the heads from here down.
    double upper_bar = 0;  // What the last stretch gives the pressure at its upper end.
    for (int k = column.well.open_count - 1; k >= 0; --k) {
      const int slot = column.slot_at(k);
      column.pass(k, passing);
      drawdowns += abs(column.drawdown(k));
      Array<Real, B> amounts;
      for (int c = 0; c < B; ++c) amounts[c] = Real::variable(passing[c], c);
      const Real density = column.density(Real::variable(column.mean_pressure(k), mean_pressure), amounts);
      const Real rise = column.rise(k, density, Real::variable(column.last_rise(k), last_rise),
                                    Real::variable(drawdowns, drawdown_sum), all_weight);
      rise_bar += bars.connection_inputs[slot].head;
      const Real sum = rise * rise_bar + density * (k == 0 ? top_density_bar : 0);

      ConnectionOutputBars& outputs = bars.connection_outputs[slot];
      for (int c = 0; c < B; ++c) outputs.rate[c] = sum.derivative[c];
      outputs.pressure = upper_bar + 0.5 * sum.derivative[mean_pressure] + sum.derivative[last_rise];
      upper_bar = 0.5 * sum.derivative[mean_pressure] - sum.derivative[last_rise];
      bars.connection_inputs[slot].factor = sum.derivative[drawdown_sum];
    }
    return upper_bar;
  }

  /// What a connection brings, and its drawdown, count in all stretches above it.
  template <class Spec>
  FLUVIA_FN void through_connections(const WellColumn<Spec>& column, double top_pressure_bar) const {
    constexpr int B = Spec::block_size;
    using Wide = typename ConnectionSystem<B>::Real;
    Array<double, B> supply_bars{};
    double size_bar = 0;
    for (int k = 0; k < column.well.open_count; ++k) {
      const int slot = column.slot_at(k);
      ConnectionOutputBars& outputs = bars.connection_outputs[slot];
      size_bar += bars.connection_inputs[slot].factor;
      const double drawdown_bar = column.drawdown(k) < 0 ? -size_bar : size_bar;
      outputs.pressure -= drawdown_bar;
      // Until a well has started, its cells' pressures stand for its own.
      const double cell_bar =
          column.started ? drawdown_bar : outputs.pressure + (k == 0 ? top_pressure_bar : 0);
      Wide sum = heads.wells.sandfaces.number<B>(slot, 0) * cell_bar;
      const auto supply = column.supply(k, Wide::variable(heads.wells.slots[slot].factor, 0));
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
