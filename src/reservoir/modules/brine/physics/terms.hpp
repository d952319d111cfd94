#pragma once

#include "reservoir/physics/module_terms.hpp"

namespace fluvia::reservoir::brine {

/// The curves of each PVT region along the salinity, in the first of `ModuleView::tables`. Its reference
/// pressure is in `ModuleView::of_regions`.
enum Column : int { volume_factor, compressibility, viscosity, viscosibility, surface_density, column_count };

template <int module_slot>
struct Terms : ModuleTerms<module_slot> {
  using Base = ModuleTerms<module_slot>;
  using Base::unknown, Base::view;

  /// The laws of PVTW, with coefficients that follow the salinity.
  template <class Cell>
  FLUVIA_FN static void fluid(Cell& cell) {
    const auto rise = cell.pressure[water] - gather(view(cell).of_regions, cell.fluid().region);
    const auto compression = expansion(at(cell, compressibility) * rise);
    cell.shrinkage[water] = compression / at(cell, volume_factor);
    cell.viscosity[water] = at(cell, viscosity) * compression /
                            expansion((at(cell, compressibility) - at(cell, viscosibility)) * rise);
  }

  template <class Cell>
  FLUVIA_FN static void weigh(Cell& cell) {
    cell.density[water] = at(cell, surface_density) * cell.shrinkage[water];
  }

  template <class Cell>
  FLUVIA_FN static void amounts(Cell& cell) {
    constexpr int c = Base::template component<Cell>();
    constexpr double trace_of_water = 1e-9;  // It keeps the equation regular in a dry cell.
    cell.content[water][c] = view(cell).amount_scale * cell.shrinkage[water] * unknown(cell);
    cell.concentration[c] = cell.content[water][c] * (cell.saturation[water] + trace_of_water);
  }

 private:
  template <class Cell>
  FLUVIA_FN static auto at(const Cell& cell, Column column) {
    return view(cell).tables[0].at(cell.fluid().region * column_count + column, unknown(cell))[0];
  }
};

}  // namespace fluvia::reservoir::brine
