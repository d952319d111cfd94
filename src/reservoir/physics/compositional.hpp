#pragma once

#include "reservoir/physics/cell.hpp"
#include "reservoir/physics/flash.hpp"

// The properties of the graph that make the compositional model. Its unknowns are the pressure, the water
// saturation and all overall mole fractions but the last, and then any temperature.

namespace fluvia::reservoir {

/// What the flash has left, with its derivatives put in the places of the cell's unknowns.
template <class Cell>
FLUVIA_FN typename Cell::Real flashed(const Cell& cell, int property) {
  constexpr Features features = Cell::Spec::features();
  const auto plane = [&](int k) {
    return value_of(cell.load(cell.cells.flashed, property * (features.flash_variables() + 1) + k));
  };
  typename Cell::Real x(plane(0));
  constexpr int first_fraction = features.has(water) + 1;  // Among the unknowns.
  if constexpr (!is_same<typename Cell::Real, typename Cell::Value>) {
    for (int k = 0; k < Cell::Real::width; ++k) {
      const int unknown = cell.first_derivative() + k;
      if (unknown == 0) x.derivative[k] = plane(1);
      if (unknown >= first_fraction) x.derivative[k] = plane(2 + unknown - first_fraction);
    }
  } else if constexpr (!is_same<typename Cell::Real, decltype(plane(0))>) {
    x += cell.unknowns[0].chain(0, plane(1) / pressure_unit);
    for (int i = 0; i + 1 < features.flash_variables(); ++i)
      x += cell.unknowns[first_fraction + i].chain(0, plane(2 + i));
  }
  return x;
}

template <class Cell>
FLUVIA_FN void flashed_saturations(Cell& cell) {
  auto& s = cell.saturation;
  s[water] = Cell::Spec::features().has(water) ? cell.unknowns[1] : typename Cell::Real(0);
  s[gas] = (1 - s[water]) * flashed(cell, gas_volume_share);
  s[oil] = 1 - s[water] - s[gas];
}

/// The shrinkage of oil and gas is their molar density here.
template <Phase phase, class Cell>
FLUVIA_FN void flashed_fluid(Cell& cell) {
  cell.shrinkage[phase] = flashed(cell, flashed_molar_density + (phase - oil));
  cell.viscosity[phase] = flashed(cell, flashed_viscosity + (phase - oil));
}

template <class Cell>
FLUVIA_FN void flashed_densities(Cell& cell) {
  if constexpr (Cell::Spec::features().has(water))
    cell.density[water] = cell.fluid().surface_density(water) * cell.shrinkage[water];
  for (int phase = oil; phase <= gas; ++phase)
    cell.density[phase] = flashed(cell, flashed_density + (phase - oil));
}

template <class Cell>
FLUVIA_FN void flashed_contents(Cell& cell) {
  constexpr Features features = Cell::Spec::features();
  const auto& scale = cell.cells.amount_scale;
  if constexpr (features.has(water)) cell.content[water][0] = scale[water] * cell.shrinkage[water];
  for (int phase = oil; phase <= gas; ++phase) {
    const auto amount = scale[oil] * cell.shrinkage[phase];
    for (int i = 0; i < features.hydrocarbons; ++i) {
      cell.content[phase][features.has(water) + i] =
          amount * flashed(cell, flashed_fractions + (phase - oil) * features.hydrocarbons + i);
    }
  }
}

}  // namespace fluvia::reservoir
