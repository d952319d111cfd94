#pragma once

#include "kernel/table.hpp"
#include "reservoir/physics/features.hpp"
#include "reservoir/physics/storage_tables.hpp"

// Black-oil fluids. Tables hold 1 / B and 1 / (B mu), which are close to linear in pressure.

namespace fluvia::reservoir {

template <class Real>
struct PhaseFluid {
  Real shrinkage;  ///< 1 / B.
  Real viscosity;
};

/// exp(x) to second order, which is how PVTW, PVCDO and ROCK are defined.
template <class Real>
FLUVIA_FN Real expansion(const Real& x) {
  return 1 + x * (1 + 0.5 * x);
}

/// PVTO or PVTG: branches along a key (Rs, or the gas pressure), each a function of the distance from
/// saturation (p - p_bubble, or 1 - Rv / Rv_saturated). Interpolating at a fixed distance keeps the
/// saturated curve exact.
struct BranchedTables {
  /// Along the key: the saturated value of the other variable, and the way to the next branch from 0 to 1.
  Tables<double> branches;
  Tables<double> distances;  ///< The knots that all branches share; no columns.
  View<const double> lines;  ///< For each branch and knot: value and slope of 1 / B, then of 1 / (B mu).

  template <class Branch, class Real>
  FLUVIA_FN PhaseFluid<Real> at(const Branch& branch, const Real& distance) const {
    const int knots = distances.knots.size;
    const auto place = distances.at(0, distance);
    const Real weight = branch[1];
    const auto entry = (branch.row * knots + place.row) * 4;
    const auto column = [&](int k) {
      const auto line = [&](int offset) {
        const auto pair = gather_pair(lines.slice(offset, lines.size - offset), entry);
        return pair[0] + pair[1] * place.distance;
      };
      const Real first = line(2 * k);
      return first + weight * (line(2 * k + 4 * knots) - first);
    };
    const Real shrinkage = column(0);
    return {shrinkage, shrinkage / column(1)};
  }
};

struct FluidTables {
  /// A region's constants: the surface densities, then PVTW and PVCDO as `Liquid`s.
  static constexpr int water_constants = phase_count;
  enum Liquid : int { reference_pressure, shrinkage, compressibility, viscosity, viscosibility, liquid_size };
  static constexpr int oil_constants = water_constants + liquid_size;
  /// Then, for each phase, a reference temperature and two coefficients of thermal expansion.
  static constexpr int expansion_constants = oil_constants + liquid_size;
  static constexpr int constant_count = expansion_constants + 3 * phase_count;

  View<const double> constants;
  Tables<double> dead_oil;
  Tables<double> dry_gas;
  Tables<double> saturated_oil;  ///< Rs along pressure.
  BranchedTables live_oil;
  BranchedTables wet_gas;
  /// For each region and phase, along temperature.
  Tables<double> specific_energy;
  Tables<double> viscosity_factor;
  StorageTables storage;
};

/// The fluids of a PVT region, or of one for each lane.
template <class Region, class Temperature = double, class Spec = VariableSpec>
struct Fluid {
  const FluidTables& tables;
  Spec spec;
  Region region;
  Temperature temperature;

  FLUVIA_FN auto surface_density(int phase) const { return constant(phase); }

  template <class Real>
  FLUVIA_FN Real saturated_dissolved_gas(const Real& pressure) const {
    if (spec.features().storage && spec.features().dissolved_gas)
      return stored(StorageTables::saturated_dissolved_gas, pressure);
    return spec.features().dissolved_gas ? max(tables.saturated_oil.at(region, pressure)[0], 0) : Real(0);
  }

  template <class Real>
  FLUVIA_FN Real saturated_vaporised_oil(const Real& pressure) const {
    if (spec.features().storage && spec.features().vaporised_oil)
      return stored(StorageTables::saturated_vaporised_water, pressure);
    return spec.features().vaporised_oil ? max(tables.wet_gas.branches.at(region, pressure)[0], 0) : Real(0);
  }

  /// `ratio` is what the phase holds of another: Rs in the solvent, Rv in gas.
  template <Phase phase, class Real>
  FLUVIA_FN PhaseFluid<Real> at(const Real& pressure, const Real& ratio) const {
    if (spec.features().storage) return stored_phase(phase, pressure, ratio);
    if (spec.features().tabulated_water && phase == water) return stored_phase(water, pressure, Real(0));
    const PhaseFluid<Real> fluid = isothermal<phase>(pressure, ratio);
    if (!spec.features().thermal) return fluid;
    const int first = FluidTables::expansion_constants + 3 * phase;
    const Real warming = Real(temperature) - constant(first);
    return {fluid.shrinkage / (1 + warming * (constant(first + 1) + warming * constant(first + 2))),
            fluid.viscosity * tables.viscosity_factor.at(region * phase_count + phase, Real(temperature))[0]};
  }

  /// The enthalpy in a volume of a phase. A stored gas takes its own into the brine, and water its own into
  /// the gas.
  template <class Real>
  FLUVIA_FN Real enthalpy(int phase, const Real& pressure, const Real& shrinkage, const Real& ratio) const {
    if (spec.features().tabulated_water && phase == water)
      return shrinkage * constant(water) * stored(StorageTables::brine_enthalpy, pressure);
    if (!spec.features().storage) {
      return density(phase, shrinkage, ratio) *
                 tables.specific_energy.at(region * phase_count + phase, Real(temperature))[0] +
             pressure;
    }
    const Real of_brine =
        constant(spec.features().solvent()) * stored(StorageTables::brine_enthalpy, pressure);
    const Real of_gas = constant(gas) * stored(StorageTables::gas_enthalpy, pressure);
    return shrinkage * (phase == gas ? of_gas + ratio * of_brine : of_brine + ratio * of_gas);
  }

  /// The enthalpy in a surface volume of one component alone.
  template <class Real>
  FLUVIA_FN Real surface_enthalpy(int phase, const Real& pressure) const {
    const Real shrinkage = pure(phase, pressure).shrinkage;
    return enthalpy(phase, pressure, shrinkage, Real(0)) / shrinkage;
  }

  template <class Real>
  FLUVIA_FN PhaseFluid<Real> pure(int phase, const Real& pressure) const {
    return phase == water ? at<water>(pressure, Real(0))
           : phase == oil ? at<oil>(pressure, Real(0))
                          : at<gas>(pressure, Real(0));
  }

  template <class Real>
  FLUVIA_FN Real stored(StorageTables::Column column, const Real& pressure) const {
    return tables.storage.at(column, max(pressure, +StorageTables::least_pressure), Real(temperature));
  }

  template <class Real>
  FLUVIA_FN Real density(int phase, const Real& shrinkage, const Real& ratio) const {
    const Phase solvent = spec.features().solvent();
    if (phase == solvent && spec.features().dissolved_gas)
      return shrinkage * (constant(solvent) + ratio * constant(gas));
    if (phase == gas && spec.features().vaporised_oil)
      return shrinkage * (constant(gas) + ratio * constant(solvent));
    return shrinkage * constant(phase);
  }

 private:
  template <Phase phase, class Real>
  FLUVIA_FN PhaseFluid<Real> isothermal(const Real& pressure, const Real& ratio) const {
    if constexpr (phase == water) {
      return liquid(FluidTables::water_constants, pressure);
    } else if constexpr (phase == oil) {
      if (spec.features().slightly_compressible_oil) return liquid(FluidTables::oil_constants, pressure);
      if (!spec.features().dissolved_gas) return tabulated(tables.dead_oil, pressure);
      const auto branch = tables.live_oil.branches.at(region, ratio);
      return tables.live_oil.at(branch, pressure - branch[0]);
    } else {
      if (!spec.features().vaporised_oil) return tabulated(tables.dry_gas, pressure);
      const auto branch = tables.wet_gas.branches.at(region, pressure);
      const Real saturated = branch[0];
      return tables.wet_gas.at(branch, select(saturated > 0, 1 - ratio / saturated, 0));
    }
  }

  /// Dissolved gas adds its apparent volume to the brine's. Water does not change the density of the gas.
  template <class Real>
  FLUVIA_FN PhaseFluid<Real> stored_phase(int phase, const Real& pressure, const Real& ratio) const {
    const Phase brine = spec.features().brine();
    if (phase == gas) {
      return {stored(StorageTables::gas_density, pressure) / (constant(gas) + ratio * constant(brine)),
              stored(StorageTables::gas_viscosity, pressure)};
    }
    return {1 / (constant(brine) / stored(StorageTables::brine_density, pressure) +
                 ratio * stored(StorageTables::dissolved_volume, pressure)),
            stored(StorageTables::brine_viscosity, pressure)};
  }

  FLUVIA_FN auto constant(int k) const {
    return gather(tables.constants, region * FluidTables::constant_count + k);
  }

  template <class Real>
  FLUVIA_FN PhaseFluid<Real> liquid(int first, const Real& pressure) const {
    const Real change = pressure - constant(first + FluidTables::reference_pressure);
    const auto compressibility = constant(first + FluidTables::compressibility);
    const Real compression = expansion(compressibility * change);
    const Real thinning =
        expansion((compressibility - constant(first + FluidTables::viscosibility)) * change);
    return {constant(first + FluidTables::shrinkage) * compression,
            constant(first + FluidTables::viscosity) * compression / thinning};
  }

  template <class Real>
  FLUVIA_FN PhaseFluid<Real> tabulated(const Tables<double>& table, const Real& pressure) const {
    const auto place = table.at(region, pressure);
    const Real shrinkage = place[0];
    return {shrinkage, shrinkage / place[1]};
  }
};

/// The volumes that a surface volume of each component adds to phases with these shrinkages and ratios.
template <class Real>
FLUVIA_FN Array<Real, phase_count> partial_volumes(const Features& features,
                                                   const Array<Real, phase_count>& shrinkage,
                                                   const Real& dissolved_gas, const Real& vaporised_oil) {
  Array<Real, phase_count> volumes;
  for (int phase = 0; phase < phase_count; ++phase)
    volumes[phase] = features.has(phase) ? 1 / shrinkage[phase] : Real(0);
  if (!features.dissolved_gas && !features.vaporised_oil) return volumes;
  const Real coupling = 1 / (1 - dissolved_gas * vaporised_oil);
  const Real of_solvent = volumes[features.solvent()];
  volumes[features.solvent()] = (of_solvent - dissolved_gas * volumes[gas]) * coupling;
  volumes[gas] = (volumes[gas] - vaporised_oil * of_solvent) * coupling;
  return volumes;
}

/// Surface volumes of the components, brought to equilibrium at one pressure.
template <class Real>
struct Mixture {
  Real volume;
  Real density;
  Real viscosity;  ///< The mean by volume.
};

template <class Real>
FLUVIA_FN Mixture<Real> together(const Mixture<Real>& a, const Mixture<Real>& b) {
  const Real volume = a.volume + b.volume;
  const Real share = b.volume / volume;
  return {volume, a.density + share * (b.density - a.density),
          a.viscosity + share * (b.viscosity - a.viscosity)};
}

/// For a caller that needs nothing of the single phases.
struct IgnorePhases {
  template <class Real>
  FLUVIA_FN void operator()(int, const Mixture<Real>&) const {}
};

/// Calls `visit(phase, part)` with each phase alone.
template <class Region, class Real, class Visit = IgnorePhases>
FLUVIA_FN Mixture<Real> mix(const Fluid<Region>& fluid, const Real& pressure,
                            const Array<Real, phase_count>& surface, const Visit& visit = {}) {
  const Features& features = fluid.spec.features();
  const Phase solvent = features.solvent();
  const Real& liquid = surface[solvent];
  const Real most_gas = fluid.saturated_dissolved_gas(pressure);
  const Real most_liquid = fluid.saturated_vaporised_oil(pressure);
  const Real rs = select(surface[gas] < most_gas * liquid, surface[gas] / liquid, most_gas);
  const Real rv = select(liquid < most_liquid * surface[gas], liquid / surface[gas], most_liquid);
  const Real coupling = 1 / (1 - rs * rv);
  Mixture<Real> sum{Real(0), Real(0), Real(0)};
  const auto add = [&](int phase, const PhaseFluid<Real>& properties) {
    Real free = surface[phase];
    Real mass(fluid.surface_density(phase));
    if (phase == solvent) {
      free = (liquid - rv * surface[gas]) * coupling;
      mass += rs * fluid.surface_density(gas);
    } else if (phase == gas) {
      free = (surface[gas] - rs * liquid) * coupling;
      mass += rv * fluid.surface_density(solvent);
    }
    const Real volume = free / properties.shrinkage;
    sum.volume += volume;
    sum.density += surface[phase] * fluid.surface_density(phase);
    sum.viscosity += volume * properties.viscosity;
    visit(phase, Mixture<Real>{volume, mass * properties.shrinkage, properties.viscosity});
  };
  if (features.has(water)) add(water, fluid.template at<water>(pressure, rs));
  if (features.has(oil)) add(oil, fluid.template at<oil>(pressure, rs));
  if (features.has(gas)) add(gas, fluid.template at<gas>(pressure, rv));
  return {sum.volume, sum.density / sum.volume, sum.viscosity / sum.volume};
}

}  // namespace fluvia::reservoir
