#pragma once

#include "reservoir/physics/cell.hpp"

namespace fluvia::reservoir {

/// The scanning curve of a non-wetting phase: a new one wherever it has passed its turning point.
template <class Cell, class Real>
FLUVIA_FN Array<Real, 4> next_scan(const Cell& cell, int first_plane, RockCurve curve,
                                   const Real& saturation) {
  const ScanningCurve<Real> old = cell.scan(first_plane);
  const auto passed = saturation > old.turning_point;
  ScanningCurve<Real> scan = old;
  if (cell.where.lane.any(passed)) {
    const auto draining = cell.template curves<drainage>();
    const auto imbibing = cell.template curves<imbibition>();
    scan = Cell::Spec::features().killough
               ? killough_scan(draining, imbibing, curve, saturation, cell.cells.trapping_modification)
               : carlson_scan(draining, imbibing, curve, saturation);
  }
  return {select(passed, scan.turning_point, old.turning_point), select(passed, scan.offset, old.offset),
          select(passed, scan.slope, old.slope), select(passed, scan.factor, old.factor)};
}

/// Calls `keep(array of target, plane, value)` for all that a cell remembers at the end of a step.
template <class Cell, class Keep>
FLUVIA_FN void remember(const Cell& cell, const MemoryView& target, Keep&& keep) {
  constexpr Features features = Cell::Spec::features();
  const MemoryView& memory = cell.cells.memory;
  Cell::Spec::for_each_module([&](auto terms) {
    terms.remember(cell,
                   [&](int plane, const auto& value) { keep(target.of_modules[terms.slot], plane, value); });
  });
  if constexpr (features.hindered_transfer)
    keep(target.peak_oil, 0, max(cell.load(memory.peak_oil), cell.saturation[features.solvent()]));
  if constexpr (features.limited_ratios) {
    const auto exempt = cell.saturation[gas] <= 1e-7 && cell.cells.limits.only_with_free_gas != 0;
    keep(target.ratios, 0, select(exempt, infinity<double>(), cell.dissolved_gas));
    keep(target.ratios, 1, cell.vaporised_oil);
  }
  if constexpr (features.hysteresis()) {
    const auto turn = [&](int first_plane, RockCurve curve, const auto& saturation) {
      const auto scan = next_scan(cell, first_plane, curve, saturation);
      for (int k = 0; k < scan.size; ++k) keep(target.scans, first_plane + k, scan[k]);
    };
    if constexpr (features.has(gas)) turn(MemoryView::gas_scan, gas_permeability, cell.saturation[gas]);
    if constexpr (features.has(oil) && features.has(water)) {
      const bool by_oil = features.three_phase_oil == ThreePhaseOil::saturation_weighted;
      turn(MemoryView::oil_scan, oil_in_water_permeability,
           by_oil ? cell.saturation[oil] : 1 - cell.saturation[water]);
    }
    keep(target.scans, MemoryView::least_water,
         min(cell.load(memory.scans, MemoryView::least_water), cell.saturation[water]));
  }
}

}  // namespace fluvia::reservoir
