#pragma once

#include "reservoir/physics/module_terms.hpp"

// Salt in the built-in brine. The unknown is all the salt in a volume of pores, dissolved or solid, so
// it keeps its meaning as salt precipitates and as the rock dries. Saturations are shares of what the solid
// leaves.

namespace fluvia::reservoir::salt {

/// Curves along the salt in a volume of brine, in the first of `ModuleView::tables`. Each is a factor on what
/// holds for the brine of the mean initial salinity. The second table has the factor on the permeability,
/// along the open share of the pores.
enum Factor : int { water_content, mass_per_water, viscosity, gas_solubility, vapour_content, factor_count };

/// In `ModuleView::of_regions`, both in kg/m³.
enum Constant : int { solubility, solid_density };

enum Property : int { dissolved, solid_saturation, salinity, property_count };

template <int module_slot>
struct Terms : ModuleTerms<module_slot> {
  using Base = ModuleTerms<module_slot>;
  using Base::property, Base::unknown, Base::view;

  template <class Cell>
  FLUVIA_FN static void precipitate(Cell& cell) {
    constexpr double trace = 1e-9;
    constexpr double most_solid = 0.999;
    const double most = view(cell).of_regions[solubility];
    const auto soluble = most * cell.saturation[water];
    const auto solid =
        clamp((unknown(cell) - soluble) / (view(cell).of_regions[solid_density] - soluble), 0, most_solid);
    property(cell, dissolved) = min(unknown(cell) / max(cell.saturation[water], trace), most);
    property(cell, solid_saturation) = solid;
    cell.pore_volume *= 1 - solid;
  }

  template <class Cell>
  FLUVIA_FN static void salt_out(Cell& cell) {
    const auto most_gas =
        cell.fluid().saturated_dissolved_gas(cell.pressure[gas]) * factor(cell, gas_solubility);
    cell.dissolved_gas_limit =
        Cell::Spec::features().limited_ratios ? min(cell.dissolved_gas_limit, most_gas) : most_gas;
    cell.vaporised_oil_limit *= factor(cell, vapour_content);
  }

  template <class Cell>
  FLUVIA_FN static void fluid(Cell& cell) {
    cell.shrinkage[water] *= factor(cell, water_content);
    cell.viscosity[water] *= factor(cell, viscosity);
    property(cell, salinity) = property(cell, dissolved) / cell.shrinkage[water];
  }

  template <class Cell>
  FLUVIA_FN static void weigh(Cell& cell) {
    cell.density[water] *= factor(cell, mass_per_water);
  }

  template <class Cell>
  FLUVIA_FN static void clog(Cell& cell) {
    const auto open = view(cell).tables[1].at(0, 1 - property(cell, solid_saturation))[0];
    for (int phase = 0; phase < phase_count; ++phase) {
      if (Cell::Spec::features().has(phase)) cell.mobility[phase] *= open;
    }
  }

  template <class Cell>
  FLUVIA_FN static void amounts(Cell& cell) {
    constexpr int c = Base::template component<Cell>();
    cell.content[water][c] = view(cell).amount_scale * property(cell, dissolved);
    cell.concentration[c] = view(cell).amount_scale * unknown(cell) / (1 - property(cell, solid_saturation));
  }

 private:
  template <class Cell>
  FLUVIA_FN static auto factor(Cell& cell, Factor which) {
    return view(cell).tables[0].at(static_cast<int>(which), property(cell, dissolved))[0];
  }
};

}  // namespace fluvia::reservoir::salt
