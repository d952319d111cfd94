#pragma once

#include "kernel/launch.hpp"
#include "reservoir/physics/cell.hpp"

// What the host sees of the cells.

namespace fluvia::reservoir {

/// One property of listed cells.
struct SampleProperty {
  // clang-format off
  enum Property : int {
    pressure, saturation, relative_permeability, density, viscosity, shrinkage,  // These have one for each phase.
    mobility, peak_saturation,
    dissolved_gas, vaporised_oil, pore_volume, dissolved_gas_limit,
    unknown,  // The one that `phase` numbers.
    module_property, brine_content,  // Here `phase` numbers the property, or the component.
  };
  // clang-format on
  using Launch = Lanes<double, Work::light>;
  CellsView cells;
  View<const int> listed;
  View<double> values;
  Property property;
  int phase;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto sample = [&](Property wanted) {
      const auto cell = evaluate_cell<Spec>(cells, ListedCells<Lane>{lane, lane.load(listed)});
      lane.store(values, of(cell, wanted, phase));
    };
    // On a CPU, what restart files hold has branches of its own, in which the compiler drops most of the
    // graph.
    if constexpr (Lane::width > 1) {
      if (property == pressure) return sample(pressure);
      if (property == saturation) return sample(saturation);
      if (property == dissolved_gas) return sample(dissolved_gas);
    }
    sample(property);
  }

  template <class Cell>
  FLUVIA_FN static auto of(const Cell& cell, Property property, int phase) {
    auto value = property == dissolved_gas   ? cell.dissolved_gas
                 : property == vaporised_oil ? cell.vaporised_oil
                                             : cell.pore_volume;
    FLUVIA_UNROLL
    for (int p = 0; p < phase_count; ++p) {
      if (p != phase) continue;
      if (property == pressure) value = cell.pressure[p];
      if (property == saturation) value = cell.own_saturation(p);
      if (property == relative_permeability) value = cell.relative_permeability[p];
      if (property == density) value = cell.density[p];
      if (property == viscosity) value = cell.viscosity[p];
      if (property == shrinkage) value = cell.shrinkage[p];
      if (property == mobility) value = cell.mobility[p];
    }
    constexpr Features features = Cell::Spec::features();
    if (features.dissolved_gas && property == dissolved_gas_limit) value = cell.dissolved_gas_limit;
    FLUVIA_UNROLL
    for (int k = 0; k < features.numbers_in(module_properties); ++k) {
      if (property == module_property && k == phase) value = cell.of_modules[k];
    }
    FLUVIA_UNROLL
    for (int c = 1; c < Cell::Spec::block_size; ++c) {
      if (features.carries(features.brine(), c) && property == brine_content && c == phase)
        value = cell.content[features.brine()][c];
    }
    const MemoryView& memory = cell.cells.memory;
    if constexpr (Cell::Spec::features().hysteresis()) {
      if (property == peak_saturation)
        value = cell.load(memory.scans, phase == gas ? MemoryView::gas_scan : MemoryView::oil_scan);
    } else if constexpr (Cell::Spec::features().hindered_transfer) {
      if (property == peak_saturation) value = cell.load(memory.peak_oil);
    }
    return property == unknown ? cell.load(cell.cells.unknowns, phase) : value;
  }
};

/// The sums over a region. The "hydrocarbon" ones are weighted by the volume of gas and its solvent.
enum RegionSum : int {
  phase_volume_sums = 0,
  free_component_sums = phase_count,
  dissolved_gas_sum = 2 * phase_count,
  vaporised_oil_sum,
  pressure_sum,
  hydrocarbon_volume_sum,
  hydrocarbon_pressure_sum,
  hydrocarbon_dissolved_gas_sum,
  hydrocarbon_vaporised_oil_sum,
  immobile_gas_sum,  ///< In cells where it cannot move.
  residual_gas_sum,  ///< In any cell, the part that will never move.
  amount_sums,
  region_sum_count = amount_sums + max_components,
};

/// The saturation at which a cell's gas stops moving, as it leaves.
template <class Cell>
FLUVIA_FN auto residual_gas_saturation(const Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  using Value = typename Cell::Value;
  if constexpr (!features.has(gas)) {
    return Value(0);
  } else if constexpr (!features.permeability_hysteresis) {
    return cell.template curves<drainage>().end_point(sgcr);
  } else {
    const ScanningCurve<Value> scan = cell.scan(MemoryView::gas_scan);
    const Value on_scan =
        (cell.template curves<imbibition>().end_point(sgcr) - scan.offset) / max(scan.slope, 1e-9);
    return select(scan.factor > 0, on_scan, cell.template curves<drainage>().end_point(sgcr));
  }
}

/// Calls `f(sum, term)` for what a cell adds to each `RegionSum`.
template <class Cell, class F>
FLUVIA_FN void for_each_term(const Cell& cell, F&& f) {
  constexpr Phase solvent = Cell::Spec::features().solvent();
  const auto put = [&](int sum, const auto& value) { f(sum, cell.pore_volume * value); };
  for (int phase = 0; phase < phase_count; ++phase) {
    put(phase_volume_sums + phase, cell.saturation[phase]);
    put(free_component_sums + phase, cell.own_saturation(phase) * cell.shrinkage[phase]);
  }
  put(dissolved_gas_sum, cell.saturation[solvent] * cell.shrinkage[solvent] * cell.dissolved_gas);
  put(vaporised_oil_sum, cell.saturation[gas] * cell.shrinkage[gas] * cell.vaporised_oil);
  put(pressure_sum, cell.unknowns[0]);
  const auto mobile = cell.relative_permeability[gas] > default_negligible_permeability;
  put(immobile_gas_sum, select(mobile, 0.0, cell.saturation[gas] * cell.shrinkage[gas]));
  put(residual_gas_sum, min(cell.saturation[gas], residual_gas_saturation(cell)) * cell.shrinkage[gas]);
  for (int c = 0; c < Cell::Spec::block_size; ++c) put(amount_sums + c, cell.concentration[c]);
  const auto hydrocarbon = cell.saturation[solvent] + cell.own_saturation(gas);
  put(hydrocarbon_volume_sum, hydrocarbon);
  put(hydrocarbon_pressure_sum, hydrocarbon * cell.unknowns[0]);
  put(hydrocarbon_dissolved_gas_sum, hydrocarbon * cell.dissolved_gas);
  put(hydrocarbon_vaporised_oil_sum, hydrocarbon * cell.vaporised_oil);
}

/// Sums over batches of listed cells, one team for each.
struct SumBatches {
  static constexpr int batch = 128;
  using Launch = Teams<batch>;
  template <class Spec>
  struct Scratch {
    Array<double, (amount_sums + Spec::block_size) * batch> terms;
  };
  CellsView cells;
  View<const int> listed;
  View<const int> starts;
  View<double> sums;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    const int first = starts[team.index()];
    const int count = starts[team.index() + 1] - first;
    team.template for_each_lane<double>(count, [&](auto lane) {
      const auto cell =
          evaluate_cell<Spec>(cells, ListedCells<decltype(lane)>{lane, lane.load(listed, first)});
      for_each_term(cell, [&](int sum, const auto& term) { lane.store(scratch.terms, term, sum * batch); });
    });
    constexpr int width = 16;
    constexpr int used = amount_sums + Spec::block_size;
    team.template for_each_lane<double>(used, width, [&](int sum, const auto& lane) {
      decltype(lane.load(scratch.terms)) part = 0;
      for (int i = 0; i < count; i += width) {
        part += select(lane.index() + i < count, lane.load(scratch.terms, sum * batch + i), 0);
      }
      lane.store(scratch.terms, part, sum * batch);
    });
    team.for_each(region_sum_count, [&](int sum) {
      double total = 0;
      for (int i = 0; i < width && sum < used; ++i) total += scratch.terms[sum * batch + i];
      sums[team.index() * region_sum_count + sum] = total;
    });
  }
};

/// Adds up the batches of each region: one item for each region and sum.
struct SumRegions {
  using Launch = Items<Work::heavy>;
  View<const double> batch_sums;
  View<const int> first_batch;
  View<double> sums;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const int region = item / region_sum_count;
    double total = 0;
    for (int batch = first_batch[region]; batch < first_batch[region + 1]; ++batch) {
      total += batch_sums[batch * region_sum_count + item % region_sum_count];
    }
    sums[item] = total;
  }
};

}  // namespace fluvia::reservoir
