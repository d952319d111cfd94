#pragma once

#include "reservoir/kernels/well_data.hpp"
#include "reservoir/physics/black_oil.hpp"

namespace fluvia::reservoir {

/// The equation of state at a well's temperature.
template <class Spec>
FLUVIA_FN decltype(auto) eos_in_well(const CellsView& cells, const WellSetting& well) {
  if constexpr (Spec::features().thermal) {
    return WarmEos<double, Spec::features().hydrocarbons>(cells.eos, well.temperature);
  } else {
    return (cells.eos);
  }
}

/// Amounts of the components, brought together at a pressure inside a well. The hydrocarbons of an equation
/// of state count as one phase there. `visit` is that of `mix`.
template <class Spec, class Real, int B, class Visit = IgnorePhases>
FLUVIA_FN Mixture<Real> wellbore_mixture(const CellsView& cells, const WellSetting& well,
                                         const Real& pressure, const Array<Real, B>& amounts,
                                         const Visit& visit = {}) {
  constexpr Features features = Spec::features();
  const Fluid<int> fluid{cells.fluids, features, well.pvt_region, well.temperature};
  if constexpr (features.has_added_phase()) {
    Array<Real, phase_count> surface = surface_volumes(features, cells, amounts);
    const Real added = amounts[features.module_component(0)];
    surface[gas] += 1e-12 * added;  // The others need a volume, even beside the pure added phase.
    Mixture<Real> all = mix(fluid, pressure, surface, visit);
    Spec::for_each_module([&](auto terms) {
      if constexpr (decltype(terms)::slot == 0)
        all = together(all, terms.in_wellbore(cells, well.pvt_region, pressure, added));
    });
    return all;
  } else if constexpr (features.hydrocarbons == 0) {
    return mix(fluid, pressure, surface_volumes(features, cells, amounts), visit);
  } else {
    Array<Real, features.hydrocarbons> x;
    Real total(0);
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int i = 0; i < x.size; ++i) total += x[i] = max(amounts[features.has(water) + i], 0) + 1e-30;
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int i = 0; i < x.size; ++i) x[i] /= total;
    const Real moles = total / cells.amount_scale[oil];
    const auto& eos = eos_in_well<Spec>(cells, well);
    const Real molar_volume = eos_phase(eos, pressure, x).molar_volume;
    Real volume = moles * molar_volume;
    Real mass = moles * cells.eos.mean(x, EosTables::molar_mass);
    Real viscous = features.segments ? volume * eos_viscosity(eos, x, molar_volume) : Real(0);
    visit(oil, Mixture<Real>{volume, mass / volume, viscous / volume});
    if constexpr (features.has(water)) {
      const Real surface = amounts[0] / cells.amount_scale[water];
      const PhaseFluid<Real> liquid = fluid.at<water>(pressure, Real(0));
      volume += surface / liquid.shrinkage;
      mass += surface * fluid.surface_density(water);
      viscous += surface / liquid.shrinkage * liquid.viscosity;
      visit(water, Mixture<Real>{surface / liquid.shrinkage, fluid.surface_density(water) * liquid.shrinkage,
                                 liquid.viscosity});
    }
    return {volume, mass / volume, viscous / volume};
  }
}

/// The enthalpy that comes with the amounts of a well's stream.
template <class Spec, class Real>
FLUVIA_FN Real injected_enthalpy(const CellsView& cells, const WellSetting& well, const Real& pressure) {
  constexpr Features features = Spec::features();
  if constexpr (features.hydrocarbons > 0) {
    if (well.phase != water) {
      Array<Real, features.hydrocarbons> x;
      for (int i = 0; i < x.size; ++i) x[i] = Real(well.stream[features.has(water) + i]);
      const auto eos = eos_in_well<Spec>(cells, well);
      return eos_enthalpy(eos, pressure, x, eos_phase(eos, pressure, x).molar_volume) /
             cells.amount_scale[oil];
    }
  }
  const Fluid<int> fluid{cells.fluids, features, well.pvt_region, well.temperature};
  return fluid.surface_enthalpy(well.phase, pressure) * well.stream[features.component(well.phase)] /
         cells.amount_scale[well.phase];
}

/// The composition that enters at the top, for the pressure of the first cell. Energy is one more amount in
/// it, and mixes as the others do.
template <class Spec, class Real>
FLUVIA_FN Array<Real, Spec::block_size> injected_stream(const CellsView& cells, const WellSetting& well,
                                                        const Real& pressure) {
  constexpr Features features = Spec::features();
  Array<Real, Spec::block_size> stream;
  for (int c = 0; c < stream.size; ++c) stream[c] = Real(well.stream[c]);
  if constexpr (features.thermal) {
    if (well.open_count == 0) return stream;
    const Real energy = stream[features.energy_component()] =
        energy_scale * injected_enthalpy<Spec>(cells, well, pressure);
    for (int c = 0; c < stream.size; ++c) stream[c] /= 1 + energy;
  }
  return stream;
}

}  // namespace fluvia::reservoir
