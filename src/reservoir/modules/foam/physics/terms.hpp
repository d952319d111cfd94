#pragma once

#include "reservoir/physics/module_terms.hpp"

namespace fluvia::reservoir::foam {

/// In `ModuleView::tables`, along the concentration: by PVT region, and by saturation region.
enum Table : int { mobility_table, adsorption_table };

/// In `ModuleView::of_regions`, for each saturation region.
enum Rock : int { desorbs, rock_density, rock_size };

/// Its one property, and what it remembers, is the mass that sticks to a mass of rock.
template <int module_slot, Phase carrier>
struct Terms : ModuleTerms<module_slot> {
  using Base = ModuleTerms<module_slot>;
  using Base::property, Base::rock_region, Base::slot, Base::unknown, Base::view;

  template <class Cell>
  FLUVIA_FN static void amounts(Cell& cell) {
    constexpr int c = Base::template component<Cell>();
    constexpr double trace_of_carrier = 1e-6;  // It keeps the equation regular where there is none.
    const auto rock = [&](Rock which) {
      return gather(view(cell).of_regions, rock_region(cell) * rock_size + which);
    };
    const auto kept = select(rock(desorbs) > 0, 0.0, cell.load(cell.cells.memory.of_modules[slot]));
    property(cell, 0) =
        max(view(cell).tables[adsorption_table].at(rock_region(cell), unknown(cell))[0], kept);

    const double scale = view(cell).amount_scale;
    cell.content[carrier][c] = scale * cell.shrinkage[carrier] * unknown(cell);
    cell.concentration[c] =
        cell.content[carrier][c] * (cell.saturation[carrier] + trace_of_carrier) +
        scale * cell.load(cell.cells.rock_volume) * rock(rock_density) * property(cell, 0) / cell.pore_volume;
  }

  template <class Cell>
  FLUVIA_FN static void slow_gas(Cell& cell) {
    cell.mobility[gas] *= view(cell).tables[mobility_table].at(cell.fluid().region, unknown(cell))[0];
  }

  template <class Cell, class Keep>
  FLUVIA_FN static void remember(const Cell& cell, const Keep& keep) {
    keep(0, property(cell, 0));
  }
};

}  // namespace fluvia::reservoir::foam
