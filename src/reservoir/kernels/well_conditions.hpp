#pragma once

#include "kernel/launch.hpp"
#include "reservoir/kernels/wellbore_fluid.hpp"
#include "reservoir/physics/polymer.hpp"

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
    constexpr int B = Spec::block_size;
    constexpr Features features = Spec::features();
    using Real = Dual<typename Lane::Real, B>;
    const auto cell = differentiate_cell<Spec>(
        cells, ListedCells<Lane>{lane, lane.load(slot_cells), lane.load(saturation_regions)});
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
    if constexpr (features.segments)
      face.pressure += lane.load(offset_heads) * weight / max(permeability, 1e-30);

    const auto store = [&](const auto& value, int plane) {
      lane.store(sandfaces.planes, value, plane * sandfaces.slots);
    };
    const auto store_number = [&](const Real& x, int plane) {
      store(x.value, plane);
      for (int k = 0; k < B; ++k) store(x.derivative[k], plane + 1 + k);
    };
    SandfacesView::for_each_number(face, store_number);
    if constexpr (features.polymer) {
      const Array<Real, SandfacesView::polymer_numbers> numbers = {
          cell.mobility[water], cell.water_thickening / cell.thickening, cell.thickening, mobile_water(cell)};
      for (int k = 0; k < numbers.size; ++k) store_number(numbers[k], SandfacesView::polymer_plane(B, k));
    }
    const auto share = [&](Phase carrier, Phase carried) {
      const int c = features.component(carried);
      if (features.hydrocarbons > 0 || !features.has(carried) || !features.carries(carrier, c))
        return typename Lane::Real(0);
      return cell.mobility[carrier].value * cell.content[carrier][c].value /
             max(face.component_mobility[c].value, 1e-300);
    };
    store(share(oil, gas), SandfacesView::first_share(B));
    store(share(gas, oil), SandfacesView::first_share(B) + 1);
  }
};

/// Integrates the weight of the fluid down each well, with the rates of the last step. The head then
/// stays fixed for a step.
struct ComputeHeads {
  using Launch = Items<Work::uneven>;
  CellsView cells;
  WellsView wells;
  RealView last_reports;

  template <class Spec>
  FLUVIA_FN void run(int w) const {
    constexpr int B = Spec::block_size;
    const WellSetting& well = wells.settings[w];

    const View<ConnectionReport> reports = last_reports.as<ConnectionReport>();
    const bool started = wells.modes[w] != unstarted;
    const auto slot_at = [&](int k) { return wells.open_slots[well.first_slot + k]; };
    const auto pressure_at = [&](int k) {
      return started ? reports[slot_at(k)].pressure : wells.sandfaces.at(slot_at(k), 0);
    };

    // A trace of what the cells would give decides wherever nothing flows.
    constexpr double trace_drawdown = 1;
    Array<double, B> passing{};
    for (int k = well.open_count - 1; k >= 0; --k) {
      const int slot = slot_at(k);
      const auto face = wells.sandfaces.load<B>(slot);
      Array<double, B> composition;
      for (int c = 0; c < B; ++c) {
        const double mobility = well.direction > 0 ? face.component_mobility[c].value
                                                   : -well.stream[c] * face.total_mobility.value;
        passing[c] +=
            trace_drawdown * wells.slots[slot].factor * mobility + (started ? reports[slot].rate[c] : 0);
        composition[c] = abs(passing[c]) + 1e-30;
      }
      const double above = k > 0     ? pressure_at(k - 1)
                           : started ? wells.unknowns[well.first_segment * (B + 1)]
                                     : pressure_at(0);
      wells.heads[slot] =
          wellbore_mixture<Spec>(cells, well, 0.5 * (pressure_at(k) + above), composition).density;
    }

    double depth = wells.segments[well.first_segment].depth;
    double head = 0;
    for (int k = 0; k < well.open_count; ++k) {
      const int slot = slot_at(k);
      if (k == 0) wells.top_densities[w] = wells.heads[slot];
      head += wells.heads[slot] * wells.gravity * (wells.slots[slot].depth - depth);
      wells.heads[slot] = head;
      depth = wells.slots[slot].depth;
    }
  }
};

}  // namespace fluvia::reservoir
