#pragma once

#include "linalg/kernels/pressure.hpp"
#include "reservoir/kernels/assembly.hpp"
#include "reservoir/kernels/well_data.hpp"

// How solved wells enter the reservoir's linear system: as the Schur complement A - C D⁻¹ B.

namespace fluvia::reservoir {

/// The cells that wells ever connect to, each with its slots.
struct PerforatedCells {
  View<const int> cells;
  View<const int> starts;
  View<const int> slots;

  /// Calls `f(slot, efficiency)` for each open connection of a cell.
  template <class F>
  FLUVIA_FN void for_each_open(const WellsView& wells, int item, F&& f) const {
    for (int k = starts[item]; k < starts[item + 1]; ++k) {
      const int well = wells.slots[slots[k]].well;
      if (well >= 0) f(slots[k], wells.settings[well].efficiency);
    }
  }
};

/// The share of a connection's flow of a component that its cell feels.
template <class Spec>
FLUVIA_FN double delivered_share(const WellsView& wells, int slot, int c) {
  if (!Spec::features().wears_walls || c != Spec::features().energy_component() - 1) return 1;
  const bool injects = wells.connection_system<Spec::block_size>(slot).inflow[c].value < 0;
  return injects ? 1 - wells.slots[slot].lost_share : 1;
}

struct AddWellFlows {
  using Launch = Items<>;
  WellsView wells;
  PerforatedCells perforated;
  SystemView system;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    constexpr int B = Spec::block_size;
    const SingleLane<double> cell(perforated.cells[item]);
    auto equations = system.load<B>(cell);
    perforated.for_each_open(wells, item, [&](int slot, double efficiency) {
      for (int c = 0; c < B; ++c) {
        const auto& inflow = wells.connection_system<B>(slot).inflow[c];
        const double share = efficiency * delivered_share<Spec>(wells, slot, c);
        equations[c].value += share * inflow.value;
        for (int k = 0; k < B; ++k) {
          equations[c].derivative[k] +=
              share * inflow.derivative[ConnectionSystem<B>::first_cell_unknown + k];
        }
      }
    });
    system.store(cell, equations);
  }
};

/// Leaves D⁻¹ B x in the segments' systems, for an x that has only its first `planes`.
struct RespondToCells {
  using Launch = Teams<32, Work::light>;
  template <class Spec>
  struct Scratch {};
  WellsView wells;
  View<const float> x;
  int planes;
  int rows;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    constexpr int B = Spec::block_size;
    const WellSetting& well = wells.settings[team.index()];
    team.for_each(well.open_count, [&](int k) {
      const int slot = wells.open_slots[well.first_slot + k];
      ConnectionSystem<B>& connection = wells.connection_system<B>(slot);
      Array<double, B> change{};
      for (int j = 0; j < planes; ++j) {
        const double value = x[j * rows + wells.slot_cells[slot]];
        for (int c = 0; c < B; ++c)
          change[c] += connection.inflow[c].derivative[ConnectionSystem<B>::first_cell_unknown + j] * value;
      }
      connection.change = change;
    });
    team.for_each(well.open_count > 0 ? well.segment_count : 0, [&](int s) {
      const int segment = well.first_segment + s;
      Array<double, B> change{};
      for (int k = wells.segments[segment].first_open; k < wells.segments[segment].end_open; ++k) {
        change = change + wells.connection_system<B>(wells.open_slots[k]).change;
      }
      auto& rows_of_segment = wells.segment_system<B>(segment).values;
      rows_of_segment[segment_pressure] = rows_of_segment[segment_rate] = 0;
      for (int c = 0; c < B; ++c) rows_of_segment[segment_rate] += change[c];
      for (int k = segment_fractions; k <= B; ++k) {
        const double fraction = wells.unknowns[segment * (B + 1) + k];
        rows_of_segment[k] = change[k - segment_fractions + 1] - fraction * rows_of_segment[segment_rate];
      }
    });
    team.once([&] {
      if (well.open_count > 0) solve_tree<B>(wells, well);
    });
  }
};

/// y += sign C r, for the response r that `RespondToCells` left.
template <class T>
struct AddWellResponse {
  using Launch = Items<>;
  WellsView wells;
  PerforatedCells perforated;
  View<T> y;
  int rows;
  double sign;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    constexpr int B = Spec::block_size;
    perforated.for_each_open(wells, item, [&](int slot, double efficiency) {
      const auto& response = wells.segment_system<B>(wells.slots[slot].segment).values;
      for (int c = 0; c < B; ++c) {
        double sum = 0;
        for (int k = 0; k <= B; ++k)
          sum += wells.connection_system<B>(slot).inflow[c].derivative[k] * response[k];
        y[c * rows + perforated.cells[item]] +=
            sign * efficiency * delivered_share<Spec>(wells, slot, c) * sum;
      }
    });
  }
};

/// In the pressure matrix a well is one node that conserves volume, or a fixed pressure if it is held to one.
struct FormWellPressureEntries {
  using Launch = Items<Work::heavy>;
  WellsView wells;
  View<const int> slot_starts;
  linalg::ScalarMatrixView pressure;
  linalg::BorderPlaces places;
  View<const float> weights;
  int rows;

  template <class Spec>
  FLUVIA_FN void run(int w) const {
    constexpr int B = Spec::block_size;
    const int mode = wells.modes[w];
    const bool free = mode != bottom_hole_pressure && mode != tubing_head_pressure;
    double sum = 0;
    for (int slot = slot_starts[w]; slot < slot_starts[w + 1]; ++slot) {
      double conductance = 0;
      for (int c = 0; c < B && free && wells.slots[slot].well >= 0; ++c) {
        conductance -= weights[c * rows + wells.slot_cells[slot]] *
                       wells.connection_system<B>(slot).inflow[c].derivative[segment_pressure];
      }
      conductance = max(conductance * wells.settings[w].efficiency, 0);
      pressure.off_diagonal[places.in_cell_row[slot]] = pressure.off_diagonal[places.in_own_row[slot]] =
          -conductance;
      sum += conductance;
    }
    pressure.diagonal[rows + w] = sum > 1e-30 ? sum : 1;
  }
};

}  // namespace fluvia::reservoir
