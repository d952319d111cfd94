#pragma once

#include "reservoir/physics/cell.hpp"
#include "reservoir/physics/compositional.hpp"

// The properties of the graph that temperature and diffusion add.

namespace fluvia::reservoir {

template <class Cell>
FLUVIA_FN void temperatures(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  if constexpr (features.thermal) {
    cell.temperature = cell.unknowns[features.energy_component()];
  } else if constexpr (features.storage) {
    cell.temperature = typename Cell::Real(cell.load(cell.cells.temperature));
  }
}

/// That in a volume of the phase.
template <class Cell>
FLUVIA_FN typename Cell::Real phase_enthalpy(const Cell& cell, int phase) {
  constexpr int hydrocarbons = Cell::Spec::features().hydrocarbons;
  if constexpr (hydrocarbons > 0) {
    if (phase != water) return flashed(cell, flashed_fractions + 2 * hydrocarbons + (phase - oil));
  }
  return cell.fluid().enthalpy(phase, cell.pressure[phase], cell.shrinkage[phase], cell.ratio(phase));
}

/// Phases carry enthalpy, and a cell stores the internal energy of its fluids and its rock.
template <class Cell>
FLUVIA_FN void energies(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  constexpr int c = features.energy_component();
  const CellsView& cells = cell.cells;
  const auto region =
      cell.template region<features.single_saturation_region>(cells.saturation_region[drainage]);
  auto energy = cells.rock_heat_capacity.size > 0 ? cell.load(cells.rock_heat_capacity) * cell.temperature
                                                  : cells.rock_energy.at(region, cell.temperature)[0];
  energy *= cell.load(cells.rock_volume) / cell.pore_volume;
  FLUVIA_UNROLL
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!features.has(phase)) continue;
    const auto enthalpy = phase_enthalpy(cell, phase);
    cell.content[phase][c] = energy_scale * enthalpy;
    energy += cell.saturation[phase] * (enthalpy - cell.pressure[phase]);
  }
  cell.concentration[c] = energy_scale * energy;
}

/// Fick's law in mass fractions, for gas in brine and for water in gas.
template <class Cell>
FLUVIA_FN void diffusivities(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  constexpr Phase brine = features.solvent();
  const auto fluid = cell.fluid();
  FLUVIA_UNROLL
  for (int phase = 0; phase < phase_count; ++phase) {
    if (!features.has(phase)) continue;
    const auto solute = cell.ratio(phase) * fluid.surface_density(phase == gas ? brine : gas);
    cell.solute_fraction[phase] = solute / (solute + fluid.surface_density(phase));
    auto coefficient = cell.saturation[phase] * cell.cells.diffusivity[phase];
    if constexpr (features.dispersion)
      coefficient += cell.load(cell.cells.memory.dispersion, features.component(phase));
    cell.diffusivity[phase] = coefficient * cell.density[phase];
  }
  cell.heat_of_exchange = fluid.stored(StorageTables::gas_enthalpy, cell.pressure[brine]) -
                          fluid.stored(StorageTables::brine_enthalpy, cell.pressure[brine]);
}

}  // namespace fluvia::reservoir
