#pragma once

#include "kernel/matrix.hpp"

namespace fluvia::reservoir {

/// What a connection needs of its cell.
template <class Real, int B>
struct Sandface {
  Real pressure;
  Real total_mobility;
  Array<Real, B> component_mobility;  ///< The sum over the phases of mobility times content.
  Array<Real, B> partial_volume;
};

/// The amounts that flow from a cell into a well whose fluid has the composition `fractions` (Peaceman
/// 1978). Injected fluid moves with the cell's total mobility.
template <class Real, int B>
FLUVIA_FN void connection_inflow(const Sandface<Real, B>& cell, const Real& drive,
                                 const Array<Real, B>& fractions, Array<Real, B>& inflow) {
  if (drive >= 0) {
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 0; c < B; ++c) inflow[c] = drive * cell.component_mobility[c];
  } else {
    // Oil that is short of gas would seem to take no room at all in a cell whose oil is rich in it.
    const Real total = drive * cell.total_mobility / max(dot(cell.partial_volume, fractions), 1e-3);
    FLUVIA_ROLLED_IF(is_large_block<B>)
    for (int c = 0; c < B; ++c) inflow[c] = total * fractions[c];
  }
}

struct Pipe {
  double length;
  double diameter;
  double roughness;
  double area;
};

/// Fanning's factor in turbulent flow (Haaland 1983).
template <class Real>
FLUVIA_FN Real haaland_factor(const Real& reynolds, double relative_roughness) {
  return 1 / square(3.6 * log10(6.9 / reynolds + pow(relative_roughness / 3.7, 10.0 / 9)));
}

/// The pressure that a mass rate loses in its own direction. The factor is laminar below a Reynolds number
/// of 2000, turbulent above 4000, and linear between.
template <class Real>
FLUVIA_FN Real friction_loss(const Pipe& pipe, const Real& mass_rate, const Real& density,
                             const Real& viscosity) {
  constexpr double laminar = 2000;
  constexpr double turbulent = 4000;
  const Real per_factor = 2 * pipe.length / (square(pipe.area) * pipe.diameter) * mass_rate / density;
  const Real per_reynolds = pipe.area / pipe.diameter * viscosity;
  const Real reynolds = abs(mass_rate) / per_reynolds;
  if (reynolds < laminar) return 16 * per_reynolds * per_factor;
  const Real rough = haaland_factor(max(reynolds, turbulent), pipe.roughness / pipe.diameter);
  const Real share = min((reynolds - laminar) / (turbulent - laminar), 1);
  return (16 / laminar + share * (rough - 16 / laminar)) * abs(mass_rate) * per_factor;
}

/// The flux of momentum through a cross-section, as a pressure.
template <class Real>
FLUVIA_FN Real velocity_head(const Real& mass_rate, const Real& density, double area) {
  return square(mass_rate / area) / density;
}

}  // namespace fluvia::reservoir
