#pragma once

#include "reservoir/physics/black_oil.hpp"

// How a Newton step changes a black-oil cell: limited in size, and switching the last unknown where a
// phase appears or vanishes.

namespace fluvia::reservoir {

struct UpdateLimits {
  double pressure;    ///< The greatest relative change.
  double saturation;  ///< The greatest change of any saturation (Appleyard and Cheshire 1983).
  double damping;
};

/// Mole fractions are limited as saturations are. A trace of hydrocarbons stays, or they would be
/// undetermined.
template <class Cell>
FLUVIA_FN void change_composition(Cell& cell, const typename Cell::PerComponent& change,
                                  const UpdateLimits& limits) {
  constexpr Features features = Cell::Spec::features();
  constexpr int first = 1 + features.has(water);
  using Real = typename Cell::Real;
  auto& x = cell.unknowns;
  if constexpr (features.has(water))
    x[1] =
        clamp(x[1] + clamp(limits.damping * change[1], -limits.saturation, limits.saturation), 0, 1 - 1e-6);
  Real of_last = 0;
  Real last = 1;
  Real largest = 0;
  for (int k = first; k < features.fluids(); ++k) {
    of_last -= change[k];
    last -= x[k];
    largest = max(largest, abs(change[k]));
  }
  const Real share = min(limits.saturation / max(largest, abs(of_last)), limits.damping);
  Real sum = max(last + share * of_last, 1e-14);
  for (int k = first; k < features.fluids(); ++k) sum += x[k] = max(x[k] + share * change[k], 1e-14);
  for (int k = first; k < features.fluids(); ++k) x[k] /= sum;
}

template <class Cell>
FLUVIA_FN void take_limited_step(Cell& cell, const typename Cell::PerComponent& change,
                                 const UpdateLimits& limits) {
  constexpr Features features = Cell::Spec::features();
  constexpr int last = features.fluids() - 1;
  using Real = typename Cell::Real;
  auto& x = cell.unknowns;
  const Real most = limits.pressure * max(abs(x[0]), 1e5);
  x[0] = max(x[0] + clamp(limits.damping * pressure_unit * change[0], -most, most), 0.5 * x[0]);

  if constexpr (features.thermal) {
    constexpr double most_kelvin = 10;
    x[features.energy_component()] +=
        clamp(limits.damping * change[features.energy_component()], -most_kelvin, most_kelvin);
  }
  Cell::Spec::for_each_module([&](auto terms) {
    constexpr int c = Cell::Spec::features().module_component(decltype(terms)::slot);
    if constexpr (c >= Cell::Spec::features().voluminous_components())
      x[c] = terms.updated(cell, limits.damping * change[c]);
  });
  if constexpr (features.hydrocarbons > 0) return change_composition(cell, change, limits);

  Real of_water = 0;
  Real of_gas = 0;
  const auto is_saturation = cell.meaning == gas_saturation_unknown;
  if constexpr (features.has_water_unknown()) of_water = change[1];
  if constexpr (features.has_gas_unknown()) of_gas = select(is_saturation, change[last], 0);
  Real largest = max(max(abs(of_water), abs(of_gas)), abs(of_water + of_gas));
  if constexpr (features.has_added_phase()) {
    const Real of_added = change[features.module_component(0)];
    largest = max(largest, max(abs(of_added), abs(of_water + of_gas + of_added)));
  }
  const Real share = min(limits.saturation / largest, limits.damping);
  if constexpr (features.has_water_unknown()) x[1] = clamp(x[1] + share * of_water, 0, 1);
  if constexpr (features.has_added_phase()) {
    constexpr int added = features.module_component(0);
    x[added] = clamp(x[added] + share * change[added], 0, features.has_water_unknown() ? 1 - x[1] : Real(1));
  }
  if constexpr (features.has_gas_unknown()) {
    x[last] =
        select(is_saturation, x[last] + share * of_gas, max(x[last] + limits.damping * change[last], 0));
  }
}

/// Makes the last unknown fit the phases present. A cell that has just switched needs `margin` more to
/// switch back.
template <class Cell>
FLUVIA_FN void switch_unknown(Cell& cell, const typename Cell::Real& margin) {
  constexpr Features features = Cell::Spec::features();
  using Real = typename Cell::Real;
  Real& x = cell.unknowns[features.fluids() - 1];
  Real room = features.has_water_unknown() ? 1 - cell.unknowns[1] : Real(1);
  if constexpr (features.has_added_phase()) room = max(room - cell.added_saturation(), 0);
  const auto hydrocarbon = room > 1e-7;  // Without any, a ratio would leave the equations singular.
  const Real wanted = x;
  const auto had_both = cell.meaning == gas_saturation_unknown;
  x = select(had_both, clamp(x, 0, room), x);
  if constexpr (features.dissolved_gas || features.vaporised_oil) Cell::Spec::evaluate(cell);

  const auto become = [&](const auto& condition, Meaning meaning, const Real& value) {
    cell.meaning = select(condition, static_cast<int>(meaning), cell.meaning);
    x = select(condition, value, x);
  };
  if constexpr (features.dissolved_gas) {
    const auto bubbles = wanted > cell.dissolved_gas_limit * (1 + margin) || !hydrocarbon;
    become(cell.meaning == dissolved_gas_unknown && bubbles, gas_saturation_unknown, 0);
    become(had_both && hydrocarbon && wanted < -margin, dissolved_gas_unknown, cell.dissolved_gas_limit);
  }
  if constexpr (features.vaporised_oil) {
    const auto condenses = wanted > cell.vaporised_oil_limit * (1 + margin) || !hydrocarbon;
    become(cell.meaning == vaporised_oil_unknown && condenses, gas_saturation_unknown, room);
    become(had_both && hydrocarbon && wanted > room + margin, vaporised_oil_unknown,
           cell.vaporised_oil_limit);
  }
}

}  // namespace fluvia::reservoir
