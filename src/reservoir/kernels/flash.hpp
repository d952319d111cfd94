#pragma once

#include "kernel/launch.hpp"
#include "reservoir/physics/cell.hpp"
#include "reservoir/physics/flash.hpp"

namespace fluvia::reservoir {

/// Flashes each cell, and leaves the properties of its oil and gas with their derivatives by the pressure and
/// by all overall mole fractions but the last, and by any temperature.
struct FlashCells {
  using Launch = Items<Work::uneven>;
  CellsView cells;
  /// Planes: the last ratios, or the mixture that was last tested; its pressure; the verdict; any
  /// temperature.
  View<double> history;

  template <class Spec>
  FLUVIA_FN void run(int cell) const {
    constexpr int N = Spec::features().hydrocarbons;
    using Real = Dual<double, Spec::features().flash_variables()>;
    Real pressure = Real::variable(cells.unknowns[cell], 0);
    pressure.derivative[0] = pressure_unit;
    Array<Real, N> feed;
    feed[N - 1] = Real(1);
    for (int i = 0; i < N; ++i) {
      if (i < N - 1) {
        feed[i] =
            Real::variable(cells.unknowns[(Spec::features().has(water) + 1 + i) * cells.count + cell], 1 + i);
        feed[N - 1] -= feed[i];
      }
      feed[i].value = max(feed[i].value, 0);
    }
    if constexpr (Spec::features().k_values) {
      const Split<Real, N> phases = tabulated_split(cells.eos, pressure, feed);
      const double share = phases.vapour_fraction.value;
      if (share > 0 && share < 1) return store_both(cells.eos, cell, pressure, phases, 1);
      store_single(cells.eos, cell, pressure, feed, share > 0);
    } else if constexpr (Spec::features().thermal) {
      const double kelvin = cells.unknowns[Spec::features().energy_component() * cells.count + cell];
      equilibrate(WarmEos<double, N>(cells.eos, kelvin),
                  WarmEos<Real, N>(cells.eos, Real::variable(kelvin, N)), cell, pressure, feed);
    } else {
      equilibrate(cells.eos, cells.eos, cell, pressure, feed);
    }
  }

 private:
  /// `plain` is `eos` without derivatives.
  template <class PlainEos, class Eos, class Real, int N>
  FLUVIA_FN void equilibrate(const PlainEos& plain, const Eos& eos, int cell, const Real& pressure,
                             const Array<Real, N>& feed) const {
    using Solver = Flash<N, PlainEos>;
    constexpr bool thermal = Real::width > N;
    const auto kept = [&](int plane) -> double& { return history[plane * cells.count + cell]; };
    Array<double, N> z;
    Array<double, N> log_ratios;
    double moved = abs(kept(N) / pressure.value - 1);
    for (int i = 0; i < N; ++i) {
      z[i] = feed[i].value;
      log_ratios[i] = kept(i);
      moved = max(moved, abs(kept(i) - z[i]));
    }
    // Ratios of equilibrium change ten times as fast with the temperature as with the pressure.
    if constexpr (thermal) moved = max(moved, 10 * abs(kept(N + 2) / plain.temperature - 1));
    // Far from the phase boundary, a mixture that has hardly moved needs no new test (Rasmussen et al. 2006).
    const Solver flash{plain, pressure.value, z};
    auto verdict = static_cast<typename Solver::Verdict>(kept(N + 1));
    if (verdict != Solver::far_from_boundary || moved > 0.01) {
      verdict = flash.solve(log_ratios, verdict == Solver::two_phases);
      for (int i = 0; i < N; ++i) kept(i) = verdict == Solver::two_phases ? log_ratios[i] : z[i];
      kept(N) = pressure.value;
      kept(N + 1) = verdict;
      if constexpr (thermal) kept(N + 2) = plain.temperature;
    }
    if (verdict != Solver::two_phases) return store_single(eos, cell, pressure, feed, !flash.is_liquid());

    // The implicit-function theorem: one more Newton step, which carries the derivatives of the gaps.
    Array<Real, N> ratios;
    for (int i = 0; i < N; ++i) ratios[i] = Real(log_ratios[i]);
    ratios = ratios - flash.solve_linearised(log_ratios, fugacity_gaps(eos, pressure, feed, ratios));
    const Split<Real, N> phases = split(feed, ratios);
    // The phase whose components are the more volatile is the gas.
    store_both(eos, cell, pressure, phases,
               cells.eos.mean(phases.vapour, EosTables::critical_temperature) <
                   cells.eos.mean(phases.liquid, EosTables::critical_temperature));
  }

  template <class Eos, class Real, int N>
  FLUVIA_FN void store_single(const Eos& eos, int cell, const Real& pressure, const Array<Real, N>& feed,
                              bool is_gas) const {
    store_phase(eos, cell, pressure, feed, 0, 1);
    store(cell, gas_volume_share, Real(is_gas ? 1 : 0));
  }

  /// `lighter` is 1 if the split's vapour is the gas, and else 0.
  template <class Eos, class Real, int N>
  FLUVIA_FN void store_both(const Eos& eos, int cell, const Real& pressure, const Split<Real, N>& phases,
                            int lighter) const {
    const Real vapour =
        phases.vapour_fraction * store_phase(eos, cell, pressure, phases.vapour, lighter, lighter);
    const Real liquid = (1 - phases.vapour_fraction) *
                        store_phase(eos, cell, pressure, phases.liquid, 1 - lighter, 1 - lighter);
    store(cell, gas_volume_share, (lighter ? vapour : liquid) / (vapour + liquid));
  }

  template <int N>
  FLUVIA_FN void store(int cell, int property, const Dual<double, N>& x) const {
    const int first = property * (N + 1) * cells.count + cell;
    cells.flashed[first] = x.value;
    for (int k = 0; k < N; ++k) cells.flashed[first + (1 + k) * cells.count] = x.derivative[k];
  }

  /// Fills the oil (0), the gas (1) or both, and returns the molar volume.
  template <class Eos, class Real, int N>
  FLUVIA_NOINLINE Real store_phase(const Eos& eos, int cell, const Real& pressure, const Array<Real, N>& x,
                                   int first, int last) const {
    const Real volume = eos_phase(eos, pressure, x).molar_volume;
    const Real viscosity = eos_viscosity(eos, x, volume);
    for (int phase = first; phase <= last; ++phase) {
      store(cell, flashed_molar_density + phase, 1 / volume);
      store(cell, flashed_viscosity + phase, viscosity);
      store(cell, flashed_density + phase, cells.eos.mean(x, EosTables::molar_mass) / volume);
      for (int i = 0; i < N; ++i) store(cell, flashed_fractions + phase * N + i, x[i]);
    }
    if constexpr (Real::width > N) {
      const Real enthalpy = eos_enthalpy(eos, pressure, x, volume) / volume;
      for (int phase = first; phase <= last; ++phase)
        store(cell, flashed_fractions + 2 * N + phase, enthalpy);
    }
    return volume;
  }
};

}  // namespace fluvia::reservoir
