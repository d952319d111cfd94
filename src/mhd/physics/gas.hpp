#pragma once

#include "kernel/math.hpp"

// Equations of state. `energy` is the internal energy for each volume, and the heat is that plus the
// pressure. All three scale alike with the density, so a caller may pass any multiple of the true densities.

namespace fluvia::mhd {

template <class Scalar>
struct Gas {
  Scalar gamma;
  Scalar heat_for_pressure;  ///< gamma / (gamma - 1).

  template <class Real>
  FLUVIA_FN Real heat(const Real&, const Real& pressure) const {
    return heat_for_pressure * pressure;
  }
  /// The enthalpy density, or in Newtonian flow the density, times the square of the speed of sound.
  template <class Real>
  FLUVIA_FN Real stiffness(const Real&, const Real& pressure) const {
    return gamma * pressure;
  }
  /// The heat over the energy: gamma, where that is constant.
  template <class Real, class T>
  FLUVIA_FN Real index(const T&, const T&) const {
    return gamma;
  }
};

/// The gas of Mathews, ApJ 165 (1971) 147, and Mignone, Plewa and Bodo, ApJS 160 (2005) 199. Its index falls
/// from 5/3 to 4/3 as it heats, within a few per cent of Synge's.
template <class Scalar>
struct TaubGas {
  template <class Real>
  FLUVIA_FN Real heat(const Real& density, const Real& pressure) const {
    const Real hot = Scalar(1.5) * pressure;
    return pressure + hot + hot * (hot / (density + sqrt(square(hot) + square(density))));
  }
  template <class Real>
  FLUVIA_FN Real stiffness(const Real& density, const Real& pressure) const {
    const Real enthalpy = density + heat(density, pressure);
    return pressure * (5 * enthalpy - 8 * pressure) / (3 * (enthalpy - pressure));
  }
  template <class Real, class T>
  FLUVIA_FN T index(const T& density, const T& energy) const {
    return Real(Scalar(4) / 3) + Real(Scalar(1) / 3) * (density / (density + energy));
  }
};

}  // namespace fluvia::mhd
