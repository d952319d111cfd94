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

/// How fast Rs would rise if sinking fingers of saturated liquid took all that they could (Sandve et al.
/// 2021).
template <class Cell>
FLUVIA_FN auto convection_rate(const Cell& cell) {
  constexpr Phase liquid = Cell::Spec::features().solvent();
  using Real = typename Cell::Real;
  const auto fluid = cell.fluid();
  const Real& pressure = cell.unknowns[0];
  const auto density_at = [&](const Real& ratio) {
    return fluid.density(liquid, fluid.template at<liquid>(pressure, ratio).shrinkage, ratio);
  };
  const Real saturated = fluid.saturated_dissolved_gas(pressure);
  const Real excess = max(density_at(saturated) - density_at(Real(0)), 0);
  return cell.load(cell.cells.convectivity) * saturated * excess /
         (max(cell.saturation[liquid], 1e-6) * cell.viscosity[liquid]);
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
    keep(target.ratios, MemoryView::last_dissolved_gas,
         select(exempt, infinity<double>(), cell.dissolved_gas));
    keep(target.ratios, MemoryView::last_vaporised_oil, cell.vaporised_oil);
    if constexpr (features.convection)
      keep(target.ratios, MemoryView::convection_rate, convection_rate(cell));
  }
  if constexpr (features.rock_remembers()) {
    keep(target.compaction, MemoryView::least_pressure,
         min(cell.load(memory.compaction, MemoryView::least_pressure), cell.unknowns[0]));
    keep(target.compaction, MemoryView::peak_water,
         max(cell.load(memory.compaction, MemoryView::peak_water), cell.saturation[water]));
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
