#pragma once

#include "kernel/dual.hpp"
#include "kernel/view.hpp"
#include "reservoir/physics/phases.hpp"

// Valves and inflow control devices in the segments of a well.

namespace fluvia::reservoir {

/// Water and oil as one liquid, whose continuous phase changes at a critical share of water.
struct Emulsion {
  double critical_water = 0;
  double transition_width = 0;
  double greatest_thickening = 0;  ///< Over the viscosity of the continuous phase. 0: they form no emulsion.
};

/// It takes `coefficient` density^a viscosity^b rate^c of the pressure, with the rate by volume, in SI units.
struct FlowDevice {
  double coefficient = 0;  ///< 0: there is none.
  double density_exponent = 0;
  double viscosity_exponent = 0;
  double rate_exponent = 1;
  /// The mixture's density and viscosity are sums over the phases, each weighed by this power of its share.
  Array<double, phase_count> density_powers = {1, 1, 1};
  Array<double, phase_count> viscosity_powers = {1, 1, 1};
  Emulsion emulsion;
};

/// The phases as they pass a device.
template <class Real>
struct PassingPhases {
  Array<Real, phase_count> share;  ///< By volume.
  Array<Real, phase_count> density;
  Array<Real, phase_count> viscosity;
};

/// How droplets that fill a share of a liquid thicken it (Pal and Rhodes 1989). At `crowding` times the share
/// they would fill it all.
template <class Real>
FLUVIA_FN Real droplet_thickening(const Real& share, double crowding, double greatest) {
  return min(pow(max(1 - crowding * share, 1e-6), -2.5), greatest);
}

template <class Real>
FLUVIA_FN Real emulsion_viscosity(const Emulsion& emulsion, const Real& water_share,
                                  const Real& water_viscosity, const Real& oil_viscosity) {
  constexpr double water_crowding = 0.8415 / 0.7480;
  constexpr double oil_crowding = 0.6019 / 0.6410;
  const double start = emulsion.critical_water - emulsion.transition_width / 2;
  const double end = start + emulsion.transition_width;
  const double greatest = emulsion.greatest_thickening;
  const Real in_oil = oil_viscosity * droplet_thickening(min(water_share, start), water_crowding, greatest);
  const Real in_water =
      water_viscosity * droplet_thickening(1 - max(water_share, end), oil_crowding, greatest);
  const Real inverted = min(max((water_share - start) / emulsion.transition_width, 0), 1);
  return in_oil + inverted * (in_water - in_oil);
}

/// The pressure that a device takes at a rate of 1 m³/s.
template <class Real>
FLUVIA_FN Real device_resistance(const FlowDevice& device, const PassingPhases<Real>& phases) {
  constexpr double trace = 1e-12;
  Real density(0);
  Real viscosity(0);
  for (int phase = 0; phase < phase_count; ++phase) {
    const Real share = max(phases.share[phase], trace);
    density += pow(share, device.density_powers[phase]) * phases.density[phase];
    viscosity += pow(share, device.viscosity_powers[phase]) * phases.viscosity[phase];
  }
  if (device.emulsion.greatest_thickening > 0) {
    const Real liquid = max(phases.share[water] + phases.share[oil], trace);
    const Real thickened = emulsion_viscosity(device.emulsion, phases.share[water] / liquid,
                                              phases.viscosity[water], phases.viscosity[oil]);
    viscosity = liquid * thickened + phases.share[gas] * phases.viscosity[gas];
  }
  return device.coefficient * pow(density, device.density_exponent) *
         pow(viscosity, device.viscosity_exponent);
}

/// The pressure that a rate by volume loses in its own direction.
template <class Real>
FLUVIA_FN Real device_loss(const FlowDevice& device, const Real& resistance, const Real& rate) {
  return resistance * rate * pow(max(abs(rate), 1e-30), device.rate_exponent - 1);
}

}  // namespace fluvia::reservoir
