#pragma once

#include "kernel/launch.hpp"
#include "reservoir/kernels/wellbore_fluid.hpp"

// What a well's equations take as given: the state of its cells, and the head along a standard well.

namespace fluvia::reservoir {

struct EvaluateSandfaces {
  using Launch = Lanes<double, Work::heavy>;
  CellsView cells;
  View<const int> slot_cells;
  View<const int> saturation_regions;
  View<const double> offset_heads;  ///< g times how far a segment's connection lies below its cell's centre.
  SandfacesView sandfaces;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    with_derivatives<Spec>(cells, listed(lane), [&](const auto& cell) { keep(lane, cell); });
  }

  template <class Lane>
  FLUVIA_FN ListedCells<Lane> listed(const Lane& lane) const {
    return {lane, lane.load(slot_cells), lane.load(saturation_regions)};
  }

  template <class Lane, class Cell>
  FLUVIA_FN void keep(const Lane& lane, const Cell& cell) const {
    constexpr int B = Cell::Spec::block_size;
    constexpr Features features = Cell::Spec::features();
    using Real = typename Cell::Real;
    Sandface<Real, B> face{cell.unknowns[0], Real(0), weighted_content(cell, cell.mobility),
                           cell.partial_volume};
    Real permeability(0);
    Real weight(0);
    for (int phase = 0; phase < phase_count; ++phase) {
      if (!features.has(phase)) continue;
      face.total_mobility += cell.mobility[phase];
      permeability += cell.relative_permeability[phase];
      weight += cell.relative_permeability[phase] * cell.density[phase];
    }
    if constexpr (features.has_added_phase()) {
      face.total_mobility += cell.of_modules[added_mobility];
      face.component_mobility[features.module_component(0)] =
          cell.of_modules[added_mobility] * cell.of_modules[added_content];
    }
    if constexpr (features.segments)
      face.pressure += lane.load(offset_heads) * weight / max(permeability, 1e-30);

    const auto store = [&](const auto& value, int plane) {
      lane.store(sandfaces.planes, value, plane * sandfaces.slots);
    };
    const auto store_number = [&](const Real& x, int plane) {
      store(x.value, plane);
      for (int k = 0; k < Real::width; ++k) store(x.derivative[k], plane + 1 + cell.first_derivative() + k);
    };
    SandfacesView::for_each_number(face, store_number);
    Cell::Spec::for_each_module([&](auto terms) {
      constexpr int first = Cell::Spec::features().numbers_before(decltype(terms)::slot, module_sandface);
      terms.describe_sandface(
          cell, [&](int k, const Real& x) { store_number(x, SandfacesView::module_plane(B, first + k)); });
    });
    const auto share = [&](Phase carrier, Phase carried) {
      const int c = features.component(carried);
      if (features.hydrocarbons > 0 || !features.has(carried) || !features.carries(carrier, c))
        return typename Lane::Real(0);
      return cell.mobility[carrier].value * cell.content[carrier][c].value /
             max(face.component_mobility[c].value, 1e-300);
    };
    store(share(features.solvent(), gas), SandfacesView::first_share(B));
    store(share(gas, oil), SandfacesView::first_share(B) + 1);
    if constexpr (features.thermal) store(cell.temperature.value, SandfacesView::temperature_plane(B));
  }
};

/// The fluid that stands in a standard well, from the rates and pressures of its last solution. Connections
/// count from the heel.
template <class Spec>
struct WellColumn {
  static constexpr int B = Spec::block_size;

  const CellsView& cells;
  const WellsView& wells;
  const WellSetting& well;
  View<ConnectionReport> reports;
  bool started;

  FLUVIA_FN int slot_at(int k) const { return wells.open_slots[well.first_slot + k]; }
  FLUVIA_FN double pressure_at(int k) const {
    return started ? reports[slot_at(k)].pressure : wells.sandfaces.at(slot_at(k), 0);
  }
  /// Between a connection and the one above it.
  FLUVIA_FN double mean_pressure(int k) const {
    const double above =
        k == 0 && started ? wells.unknowns[well.first_segment * (B + 1)] : pressure_at(max(k - 1, 0));
    return 0.5 * (pressure_at(k) + above);
  }
  /// The rise in pressure over that stretch, for a unit of density.
  FLUVIA_FN double weight(int k) const {
    const double above = k > 0 ? wells.slots[slot_at(k - 1)].depth : wells.segments[well.first_segment].depth;
    return wells.gravity * (wells.slots[slot_at(k)].depth - above);
  }

  /// What a connection brings. A trace of what its cell would give decides wherever nothing flows.
  template <class Factor>
  FLUVIA_FN auto supply(int k, const Factor& factor) const {
    constexpr double trace_drawdown = 1;
    Sandface<typename ConnectionSystem<B>::Real, B> face;
    wells.sandfaces.load(slot_at(k), face);
    auto amounts = face.component_mobility;
    for (int c = 0; c < B; ++c) {
      if (well.direction < 0) amounts[c] = -well.stream[c] * face.total_mobility;
      amounts[c] = trace_drawdown * factor * amounts[c] + (started ? reports[slot_at(k)].rate[c] : 0);
    }
    return amounts;
  }

  /// Adds a connection's supply to what passes up from below it.
  FLUVIA_FN void pass(int k, Array<double, B>& passing) const {
    const auto amounts = supply(k, wells.slots[slot_at(k)].factor);
    for (int c = 0; c < B; ++c) passing[c] += amounts[c].value;
  }

  template <class Real>
  FLUVIA_FN Real density(const Real& pressure, Array<Real, B> passing) const {
    for (int c = 0; c < B; ++c) passing[c] = abs(passing[c]) + 1e-30;
    return wellbore_mixture<Spec>(cells, well, pressure, passing).density;
  }

  FLUVIA_FN double drawdown(int k) const { return wells.sandfaces.at(slot_at(k), 0) - pressure_at(k); }
  FLUVIA_FN double last_rise(int k) const { return pressure_at(k) - pressure_at(max(k - 1, 0)); }
  /// The sum of the weights from the first connection to the last, whether the well goes down or up.
  FLUVIA_FN double completed_weight() const {
    double sum = 1e-30;
    for (int k = 1; k < well.open_count; ++k) sum += abs(weight(k));
    return sum;
  }

  /// The rise in pressure over the stretch above a connection. `drawdowns` is the sum of their sizes from
  /// there down.
  ///
  /// Where a heavy fluid comes up, its weight can turn the flow round, and a light one then comes down. In
  /// truth the level between them stands in the stretch. So that the head settles there and does not jump to
  /// and fro, all stretches together move by no more than the mean drawdown in a step.
  template <class Real>
  FLUVIA_FN Real rise(int k, const Real& density, const Real& last, const Real& drawdowns,
                      double all_weight) const {
    const Real full = density * weight(k);
    if (k == 0 || !started) return full;
    const Real reach = drawdowns * (abs(weight(k)) / all_weight / (well.open_count - k));
    return min(max(full, last - reach), last + reach);
  }
};

/// Integrates the weight of that fluid down each well. The head then stays fixed for a step.
struct ComputeHeads {
  using Launch = Items<Work::uneven>;
  CellsView cells;
  WellsView wells;
  RealView last_reports;

  template <class Spec>
  FLUVIA_FN WellColumn<Spec> column_of(int w) const {
    return {cells, wells, wells.settings[w], last_reports.as<ConnectionReport>(),
            wells.modes[w] != unstarted};
  }

  template <class Spec>
  FLUVIA_FN void run(int w) const {
    const WellColumn<Spec> column = column_of<Spec>(w);
    const double all_weight = column.completed_weight();
    Array<double, Spec::block_size> passing{};
    double drawdowns = 0;
    for (int k = column.well.open_count - 1; k >= 0; --k) {
      column.pass(k, passing);
      drawdowns += abs(column.drawdown(k));
      const double density = column.density(column.mean_pressure(k), passing);
      wells.heads[column.slot_at(k)] = column.rise(k, density, column.last_rise(k), drawdowns, all_weight);
      if (k == 0) wells.top_densities[w] = density;
    }
    for (int k = 1; k < column.well.open_count; ++k)
      wells.heads[column.slot_at(k)] += wells.heads[column.slot_at(k - 1)];
  }
};

}  // namespace fluvia::reservoir
