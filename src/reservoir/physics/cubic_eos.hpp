#pragma once

#include "kernel/dual.hpp"
#include "kernel/table.hpp"

namespace fluvia::reservoir {

/// A cubic equation of state at one temperature: p = RT / (v - b) - a / ((v + δ₁ b) (v + δ₂ b)).
struct EosTables {
  // clang-format off
  enum Column : int {
    covolume,  // b / RT.
    volume_shift, molar_mass, critical_temperature, critical_pressure, critical_volume,
    dilute_viscosity,
    vapour_pressure,  // Wilson's estimate.
    column_count,
  };
  // clang-format on

  View<const double> columns;     ///< For each component.
  View<const double> attraction;  ///< For each pair, a / (RT)².
  double delta1;
  double delta2;
  double temperature;
  Array<double, 5> viscosity_coefficients;
  Tables<double> k_values;  ///< Along -1 / p, or with no columns.

  FLUVIA_FN double operator()(int component, Column column) const {
    return columns[component * column_count + column];
  }

  template <class Real, int N>
  FLUVIA_FN Real mean(const Array<Real, N>& x, Column column) const {
    Real sum(0);
    for (int i = 0; i < N; ++i) sum += (*this)(i, column) * x[i];
    return sum;
  }
};

inline constexpr double gas_constant = 8.31446261815324;

/// The compressibility factor of least Gibbs energy, for the reduced parameters A and B.
template <class Real>
FLUVIA_FN Real compressibility_factor(const Real& a, const Real& b, double delta1, double delta2) {
  const double sum = delta1 + delta2;
  const double product = delta1 * delta2;
  const Real c2 = (sum - 1) * b - 1;
  const Real c1 = a + product * b * b - sum * b * (b + 1);
  const Real c0 = -(a + product * b * (b + 1)) * b;
  const double shift = value_of(c2) / 3;
  const double q = shift * shift - value_of(c1) / 3;
  const double r = shift * shift * shift + (value_of(c0) - shift * value_of(c1)) / 2;
  double z;
  if (r * r < q * q * q) {
    const double angle = acos(r / sqrt(q * q * q)) / 3;
    const double least = -2 * sqrt(q) * cos(angle) - shift;
    const double greatest = -2 * sqrt(q) * cos(angle + 2.0943951023931957) - shift;
    const double covolume = value_of(b);
    const auto gibbs = [&](double root) {
      return root - log(root - covolume) -
             value_of(a) / ((delta1 - delta2) * covolume) *
                 log((root + delta1 * covolume) / (root + delta2 * covolume));
    };
    z = least > covolume && gibbs(least) < gibbs(greatest) ? least : greatest;
  } else {
    const double s = (r > 0 ? -1 : 1) * cbrt(abs(r) + sqrt(r * r - q * q * q));
    z = s + (s != 0 ? q / s : 0) - shift;
  }
  // One step of Newton's method polishes the root, and gives it the derivatives of an implicit function.
  return z - (((z + c2) * z + c1) * z + c0) / ((3 * z + 2 * value_of(c2)) * z + value_of(c1));
}

template <class Real, int N>
struct EosPhase {
  Real molar_volume;  ///< With the shift of Péneloux, Rauzy and Fréze (1982).
  Array<Real, N> log_fugacity_coefficient;
};

template <class Real, int N>
FLUVIA_NOINLINE EosPhase<Real, N> eos_phase(const EosTables& eos, const Real& pressure,
                                            const Array<Real, N>& x) {
  EosPhase<Real, N> phase;
  Array<Real, N>& attraction = phase.log_fugacity_coefficient;
  Real a(0);
  for (int i = 0; i < N; ++i) {
    Real sum(0);
    for (int j = 0; j < N; ++j) sum += eos.attraction[i * N + j] * x[j];
    attraction[i] = sum;
    a += x[i] * sum;
  }
  const Real b = eos.mean(x, EosTables::covolume);
  const Real reduced = b * pressure;
  const Real z = compressibility_factor(a * pressure, reduced, eos.delta1, eos.delta2);
  const Real binding =
      log((z + eos.delta1 * reduced) / (z + eos.delta2 * reduced)) / ((eos.delta1 - eos.delta2) * b);
  const Real by_covolume = (z - 1 + a * binding) / b;
  const Real common = log(z - reduced);
  for (int i = 0; i < N; ++i)
    attraction[i] = eos(i, EosTables::covolume) * by_covolume - common - 2 * binding * attraction[i];
  phase.molar_volume = gas_constant * eos.temperature * z / pressure - eos.mean(x, EosTables::volume_shift);
  return phase;
}

/// Lohrenz, Bray and Clark (1964).
template <class Real, int N>
FLUVIA_NOINLINE Real eos_viscosity(const EosTables& eos, const Array<Real, N>& x, const Real& molar_volume) {
  Real weighted(0);
  Real weights(0);
  for (int i = 0; i < N; ++i) {
    const double weight = sqrt(eos(i, EosTables::molar_mass));
    weighted += (weight * eos(i, EosTables::dilute_viscosity)) * x[i];
    weights += weight * x[i];
  }
  const Real reduced_density = eos.mean(x, EosTables::critical_volume) / molar_volume;
  Real polynomial(0);
  for (int k = 4; k >= 0; --k) polynomial = polynomial * reduced_density + eos.viscosity_coefficients[k];
  const Real atmospheres = eos.mean(x, EosTables::critical_pressure) / 101325.0;
  const Real unit = sqrt(1e3 * eos.mean(x, EosTables::molar_mass)) *
                    cbrt(square(atmospheres) / sqrt(eos.mean(x, EosTables::critical_temperature)));
  return weighted / weights + 1e-3 * (square(square(polynomial)) - 1e-4) * unit;
}

}  // namespace fluvia::reservoir
