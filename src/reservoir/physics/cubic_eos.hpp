#pragma once

#include "kernel/dual.hpp"
#include "kernel/table.hpp"

namespace fluvia::reservoir {

inline constexpr double gas_constant = 8.31446261815324;

/// A cubic equation of state at one temperature: p = RT / (v - b) - a / ((v + δ₁ b) (v + δ₂ b)).
struct EosTables {
  enum Column : int {
    covolume,  ///< b / RT.
    volume_shift,
    molar_mass,
    critical_temperature,
    critical_pressure,
    critical_volume,
    acentric_factor,
    critical_root,  ///< The square root of a / (RT)² at the critical temperature.
    soave_slope,
    heat_capacity,        ///< Of a mole of ideal gas, extended to 0 K.
    heat_capacity_slope,  ///< Its rise with each kelvin.
    dilute_viscosity,
    vapour_pressure,
    column_count,
  };

  View<const double> columns;     ///< For each component.
  View<const double> attraction;  ///< For each pair, a / (RT)².
  View<const double> affinity;    ///< For each pair, 1 less its coefficient of interaction.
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

  // A `WarmEos` computes these four for its own temperature.

  /// The sum over the components j of x_j a_ij / (RT)².
  template <class Real, int N>
  FLUVIA_FN Real attraction_on(int i, const Array<Real, N>& x) const {
    Real sum(0);
    for (int j = 0; j < N; ++j) sum += attraction[i * N + j] * x[j];
    return sum;
  }
  FLUVIA_FN static constexpr double covolume_factor() { return 1; }
  FLUVIA_FN double viscosity_when_dilute(int i) const { return (*this)(i, dilute_viscosity); }
  FLUVIA_FN double estimated_vapour_pressure(int i) const { return (*this)(i, vapour_pressure); }
};

/// The same equation at any temperature, which may carry derivatives.
template <class Temperature, int N>
struct WarmEos {
  const EosTables& tables;
  Temperature temperature;
  double delta1;
  double delta2;
  Array<double, 5> viscosity_coefficients;
  Array<Temperature, N> roots;  ///< Of each component's a / (RT)², by Soave (1972).

  FLUVIA_FN WarmEos(const EosTables& of, const Temperature& kelvin)
      : tables(of),
        temperature(kelvin),
        delta1(of.delta1),
        delta2(of.delta2),
        viscosity_coefficients(of.viscosity_coefficients) {
    for (int i = 0; i < N; ++i)
      roots[i] = tables(i, EosTables::critical_root) * abs(soave_root(i)) / reduced(i);
  }

  FLUVIA_FN double operator()(int component, EosTables::Column column) const {
    return tables(component, column);
  }
  template <class Real>
  FLUVIA_FN Real mean(const Array<Real, N>& x, EosTables::Column column) const {
    return tables.mean(x, column);
  }

  template <class Real>
  FLUVIA_FN Real attraction_on(int i, const Array<Real, N>& x) const {
    Real sum(0);
    for (int j = 0; j < N; ++j) sum += (tables.affinity[i * N + j] * roots[j]) * x[j];
    return roots[i] * sum;
  }
  FLUVIA_FN Temperature covolume_factor() const { return tables.temperature / temperature; }
  /// Stiel and Thodos (1961).
  FLUVIA_FN Temperature viscosity_when_dilute(int i) const {
    const double atmospheres = tables(i, EosTables::critical_pressure) / 101325;
    const double unit = 1e-3 * sqrt(1e3 * tables(i, EosTables::molar_mass)) *
                        cbrt(square(atmospheres) / sqrt(tables(i, EosTables::critical_temperature)));
    return unit * (reduced(i) <= 1.5 ? 34e-5 * pow(reduced(i), 0.94)
                                     : 17.78e-5 * pow(4.58 * reduced(i) - 1.67, 0.625));
  }
  /// Wilson (1969).
  FLUVIA_FN Temperature estimated_vapour_pressure(int i) const {
    return tables(i, EosTables::critical_pressure) *
           exp(5.373 * (1 + tables(i, EosTables::acentric_factor)) * (1 - 1 / reduced(i)));
  }
  /// The derivative of the logarithm of a component's a by that of the temperature.
  FLUVIA_FN Temperature attraction_slope(int i) const {
    return -tables(i, EosTables::soave_slope) * sqrt(reduced(i)) / soave_root(i);
  }

 private:
  FLUVIA_FN Temperature reduced(int i) const {
    return temperature / tables(i, EosTables::critical_temperature);
  }
  FLUVIA_FN Temperature soave_root(int i) const {
    return 1 + tables(i, EosTables::soave_slope) * (1 - sqrt(reduced(i)));
  }
};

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

template <class Eos, class Real, int N>
FLUVIA_NOINLINE EosPhase<Real, N> eos_phase(const Eos& eos, const Real& pressure, const Array<Real, N>& x) {
  EosPhase<Real, N> phase;
  Array<Real, N>& attraction = phase.log_fugacity_coefficient;
  Real a(0);
  for (int i = 0; i < N; ++i) {
    attraction[i] = eos.attraction_on(i, x);
    a += x[i] * attraction[i];
  }
  const Real b = eos.mean(x, EosTables::covolume) * eos.covolume_factor();
  const Real reduced = b * pressure;
  const Real z = compressibility_factor(a * pressure, reduced, eos.delta1, eos.delta2);
  const Real binding =
      log((z + eos.delta1 * reduced) / (z + eos.delta2 * reduced)) / ((eos.delta1 - eos.delta2) * b);
  const Real by_covolume = (z - 1 + a * binding) / b * eos.covolume_factor();
  const Real common = log(z - reduced);
  for (int i = 0; i < N; ++i)
    attraction[i] = eos(i, EosTables::covolume) * by_covolume - common - 2 * binding * attraction[i];
  phase.molar_volume = gas_constant * eos.temperature * z / pressure - eos.mean(x, EosTables::volume_shift);
  return phase;
}

/// The enthalpy of a mole of a component as an ideal gas. Each has a constant added, which cancels from the
/// balances and keeps a liquid's enthalpy positive, as the wells need it.
template <class Real>
FLUVIA_FN Real ideal_enthalpy(const EosTables& eos, int i, const Real& temperature) {
  constexpr double offset = 1e6;  // J/kg
  return offset * eos(i, EosTables::molar_mass) +
         temperature *
             (eos(i, EosTables::heat_capacity) + 0.5 * eos(i, EosTables::heat_capacity_slope) * temperature);
}

/// That of a mole of a phase: the ideal gas's, and the departure that the equation gives.
template <class Temperature, class Real, int N>
FLUVIA_NOINLINE Real eos_enthalpy(const WarmEos<Temperature, N>& eos, const Real& pressure,
                                  const Array<Real, N>& x, const Real& molar_volume) {
  Real ideal(0);
  Real cohesion(0);  // (a - T da/dT) / (RT)²
  for (int i = 0; i < N; ++i) {
    ideal += x[i] * ideal_enthalpy(eos.tables, i, eos.temperature);
    cohesion += x[i] * eos.attraction_on(i, x) * (1 - eos.attraction_slope(i));
  }
  const auto thermal_energy = gas_constant * eos.temperature;
  const Real b = eos.mean(x, EosTables::covolume) * (eos.covolume_factor() * thermal_energy);
  const Real unshifted = molar_volume + eos.mean(x, EosTables::volume_shift);
  const Real binding =
      log((unshifted + eos.delta1 * b) / (unshifted + eos.delta2 * b)) / ((eos.delta1 - eos.delta2) * b);
  return ideal + pressure * molar_volume - thermal_energy - square(thermal_energy) * cohesion * binding;
}

/// Lohrenz, Bray and Clark (1964).
template <class Eos, class Real, int N>
FLUVIA_NOINLINE Real eos_viscosity(const Eos& eos, const Array<Real, N>& x, const Real& molar_volume) {
  Real weighted(0);
  Real weights(0);
  for (int i = 0; i < N; ++i) {
    const double weight = sqrt(eos(i, EosTables::molar_mass));
    weighted += (weight * eos.viscosity_when_dilute(i)) * x[i];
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
