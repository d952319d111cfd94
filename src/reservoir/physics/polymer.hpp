#pragma once

#include "reservoir/physics/rock_properties.hpp"

// The properties of the graph that polymer adds. Its unknown is its mass in a surface volume of water.

namespace fluvia::reservoir {

template <class Cell>
FLUVIA_FN auto polymer_rock(const Cell& cell, PolymerTables::Rock k) {
  const auto region = cell.template region<Cell::Spec::features().single_saturation_region>(
      cell.cells.saturation_region[drainage]);
  return gather(cell.cells.polymer.rock, region * PolymerTables::rock_size + k);
}

/// Todd and Longstaff (1972) mix the solution and the water in part.
template <class Cell>
FLUVIA_FN void polymer_solution(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  const PolymerTables& tables = cell.cells.polymer;
  const auto& concentration = cell.unknowns[features.polymer_component()];
  const auto rock_region =
      cell.template region<features.single_saturation_region>(cell.cells.saturation_region[drainage]);
  const auto kept = select(polymer_rock(cell, PolymerTables::desorbs) > 0, 0.0,
                           cell.load(cell.cells.memory.peak_adsorption));
  cell.adsorbed_polymer = max(tables.adsorption.at(rock_region, concentration)[0], kept);

  const auto omega = cell.load(tables.mixing, 0);
  const auto greatest = cell.load(tables.mixing, 1);
  const auto region = cell.fluid().region;
  cell.thickening = tables.thickening.at(region, concentration)[0];
  const auto partly_mixed = exp(omega * log(cell.thickening));
  cell.polymer_thickening = partly_mixed * exp((1 - omega) * log(tables.thickening.at(region, greatest)[0]));
  const auto share = concentration / greatest;
  cell.water_thickening = 1 / ((1 - share) / partly_mixed + share / cell.polymer_thickening);
}

/// The mobilities, with the water slowed by the polymer in it and by what has stuck to the rock.
template <class Cell>
FLUVIA_FN void polymer_mobilities(Cell& cell) {
  mobilities(cell);
  const auto blocking = 1 + (polymer_rock(cell, PolymerTables::residual_resistance) - 1) *
                                cell.adsorbed_polymer / polymer_rock(cell, PolymerTables::max_adsorption);
  cell.mobility[water] /= cell.water_thickening * blocking;
}

/// The content is what moves with a volume of water.
template <class Cell>
FLUVIA_FN void polymer_amounts(Cell& cell) {
  constexpr int c = Cell::Spec::features().polymer_component();
  const double scale = cell.cells.polymer.amount_scale;
  const auto dissolved = scale * cell.shrinkage[water] * cell.unknowns[c];
  cell.content[water][c] = dissolved * cell.water_thickening / cell.polymer_thickening;
  // The trace of water keeps the equation regular in a dry cell.
  cell.concentration[c] =
      dissolved * (cell.saturation[water] + 1e-9) * (1 - polymer_rock(cell, PolymerTables::dead_pore_space)) +
      scale * cell.load(cell.cells.rock_volume) * polymer_rock(cell, PolymerTables::rock_density) *
          cell.adsorbed_polymer / cell.pore_volume;
}

template <class Cell>
FLUVIA_FN auto mobile_water(const Cell& cell) {
  return max(cell.saturation[water] - cell.template curves<drainage>().end_point(swcr), 1e-12);
}

}  // namespace fluvia::reservoir
