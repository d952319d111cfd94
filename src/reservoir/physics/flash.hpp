#pragma once

#include "kernel/matrix.hpp"
#include "reservoir/physics/cubic_eos.hpp"

namespace fluvia::reservoir {

/// Where a mixture divides, given the logarithms of its equilibrium ratios.
template <class Real, int N>
struct Split {
  Real vapour_fraction;
  Array<Real, N> liquid;
  Array<Real, N> vapour;
};

/// Solves the equation of Rachford and Rice (1952) between its poles, so the fraction may leave [0, 1].
template <class Real, int N>
FLUVIA_NOINLINE Split<Real, N> split(const Array<Real, N>& z, const Array<Real, N>& log_ratios) {
  Split<Real, N> result;
  Array<Real, N>& excess = result.vapour;
  double low = -1e6;
  double high = 1e6;
  for (int i = 0; i < N; ++i) {
    excess[i] = exp(log_ratios[i]) - 1;
    const double pole = -1 / value_of(excess[i]);
    if (pole < 0) low = max(low, pole);
    if (pole > 0) high = min(high, pole);
  }
  double fraction = 0.5;
  double slope = -1;
  for (int iteration = 0; iteration < 100; ++iteration) {
    double sum = 0;
    slope = -1e-300;
    for (int i = 0; i < N; ++i) {
      const double term = value_of(excess[i]) / (1 + fraction * value_of(excess[i]));
      sum += value_of(z[i]) * term;
      slope -= value_of(z[i]) * term * term;
    }
    (sum > 0 ? low : high) = fraction;
    const double next = fraction - sum / slope;
    if (abs(next - fraction) < 1e-9 * min(1, 1e3 * (high - low))) break;
    fraction = next > low && next < high ? next : 0.5 * (low + high);
  }
  Real sum(0);
  for (int i = 0; i < N; ++i) sum += z[i] * excess[i] / (1 + fraction * excess[i]);
  result.vapour_fraction = fraction - sum / slope;
  for (int i = 0; i < N; ++i) {
    result.liquid[i] = z[i] / (1 + result.vapour_fraction * excess[i]);
    result.vapour[i] = result.liquid[i] * (1 + excess[i]);
  }
  return result;
}

/// The split that tabulated K-values give. The vapour fraction is 0 or 1 where there is one phase.
template <class Real, int N>
FLUVIA_FN Split<Real, N> tabulated_split(const EosTables& eos, const Real& pressure,
                                         const Array<Real, N>& z) {
  const auto place = eos.k_values.at(0, -1 / pressure);
  Array<Real, N> log_ratios;
  double bubble = 0;
  double dew = 0;
  for (int i = 0; i < N; ++i) {
    const Real ratio = place[i];
    bubble += value_of(z[i]) * value_of(ratio);
    dew += value_of(z[i]) / value_of(ratio);
    log_ratios[i] = log(ratio);
  }
  if (bubble <= 1 || dew <= 1) return {Real(bubble <= 1 ? 0 : 1), z, z};
  return split(z, log_ratios);
}

/// Zero where each component has one fugacity in both phases.
template <class Eos, class Real, int N>
FLUVIA_NOINLINE Array<Real, N> fugacity_gaps(const Eos& eos, const Real& pressure, const Array<Real, N>& z,
                                             const Array<Real, N>& log_ratios) {
  const Split<Real, N> phases = split(z, log_ratios);
  return log_ratios + eos_phase(eos, pressure, phases.vapour).log_fugacity_coefficient -
         eos_phase(eos, pressure, phases.liquid).log_fugacity_coefficient;
}

/// The isothermal two-phase flash of Michelsen (1982).
template <int N, class Eos = EosTables>
struct Flash {
  using Vector = Array<double, N>;
  using Real = Dual<double, N>;
  enum Verdict : int { near_boundary, two_phases, far_from_boundary };

  const Eos& eos;
  double pressure;
  const Vector& z;

  /// With `warm`, `log_ratios` come from a similar mixture that had two phases.
  FLUVIA_FN Verdict solve(Vector& log_ratios, bool warm) const {
    for (;; warm = false) {
      const Verdict verdict = warm ? two_phases : test_stability(log_ratios);
      if (verdict != two_phases) return verdict;
      if (converge(log_ratios, warm)) return two_phases;
      if (!warm) return near_boundary;
    }
  }

  /// Li (1971): a single phase is a liquid below its pseudo-critical temperature.
  FLUVIA_FN bool is_liquid() const {
    double sum = 0;
    for (int i = 0; i < N; ++i)
      sum += z[i] * eos(i, EosTables::critical_volume) *
             (eos(i, EosTables::critical_temperature) - eos.temperature);
    return sum > 0;
  }

  /// The solution of J y = `gaps`, for the Jacobian J of the fugacity gaps by the ratios.
  template <class Number>
  FLUVIA_NOINLINE Array<Number, N> solve_linearised(const Vector& log_ratios, Array<Number, N> gaps) const {
    Array<Real, N> feed;
    Array<Real, N> variables;
    for (int i = 0; i < N; ++i) {
      feed[i] = Real(z[i]);
      variables[i] = Real::variable(log_ratios[i], i);
    }
    Array<Real, N> rows = fugacity_gaps(eos, Real(pressure), feed, variables);
    for (int k = 0; k < N; ++k) {
      int pivot = k;
      for (int i = k + 1; i < N; ++i)
        pivot = abs(rows[i].derivative[k]) > abs(rows[pivot].derivative[k]) ? i : pivot;
      const double scale = 1 / rows[pivot].derivative[k];
      const Real row = rows[pivot] * scale;
      const Number gap = gaps[pivot] * scale;
      rows[pivot] = rows[k];
      gaps[pivot] = gaps[k];
      for (int i = 0; i < N; ++i) {
        const double factor = rows[i].derivative[k];
        rows[i] = i == k ? row : rows[i] - factor * row;
        gaps[i] = i == k ? gap : gaps[i] - factor * gap;
      }
    }
    return gaps;
  }

 private:
  FLUVIA_FN static double largest(const Vector& values) {
    double result = 0;
    for (int i = 0; i < N; ++i) result = abs(values[i]) <= result ? result : abs(values[i]);
    return result;
  }

  /// Over RT, and infinite unless both phases exist.
  FLUVIA_NOINLINE double gibbs_energy(const Vector& log_ratios) const {
    const Split<double, N> phases = split(z, log_ratios);
    const auto of = [&](const Vector& x) {
      double sum = dot(x, eos_phase(eos, pressure, x).log_fugacity_coefficient);
      for (int i = 0; i < N; ++i) sum += x[i] * log(x[i] + 1e-300);
      return sum;
    };
    const double share = phases.vapour_fraction;
    return share > 0 && share < 1 ? share * of(phases.vapour) + (1 - share) * of(phases.liquid)
                                  : infinity<double>();
  }

  /// Newton's method. From a warm start it goes unguarded, and soon gives up. Otherwise each step must lower
  /// the Gibbs energy, which keeps it from the trivial solution, or else successive substitution stands in.
  FLUVIA_NOINLINE bool converge(Vector& log_ratios, bool warm) const {
    for (int iteration = 0; iteration < (warm ? 10 : 300); ++iteration) {
      const Vector gaps = fugacity_gaps(eos, pressure, z, log_ratios);
      const double error = largest(gaps);
      if (!is_finite(error) || largest(log_ratios) < 1e-2) return false;
      if (error < 1e-6 * min(square(largest(log_ratios)), 1)) {
        const double fraction = split(z, log_ratios).vapour_fraction;
        return fraction > 0 && fraction < 1;
      }
      Vector next = log_ratios - gaps;
      if (error < 0.3) improve(log_ratios, gaps, warm, next);
      log_ratios = next;
    }
    return false;
  }

  FLUVIA_FN void improve(const Vector& log_ratios, const Vector& gaps, bool warm, Vector& next) const {
    const Vector step = solve_linearised(log_ratios, gaps);
    const double bound = warm ? 0 : gibbs_energy(next) + 1e-14;
    double share = min(1, 0.3 * largest(log_ratios) / largest(step));
    // Where a phase is itself unstable, it is the opposite of Newton's step that descends.
    for (int trial = 0; trial < 8; ++trial, share *= trial % 2 == 0 ? -0.25 : -1) {
      Vector candidate;
      for (int i = 0; i < N; ++i) candidate[i] = log_ratios[i] - share * step[i];
      if (!warm && !(gibbs_energy(candidate) < bound)) continue;
      next = candidate;
      return;
    }
  }

  /// Seeks a point below the tangent plane, from a light and from a heavy start.
  FLUVIA_NOINLINE Verdict test_stability(Vector& log_ratios) const {
    const Vector feed = eos_phase(eos, pressure, z).log_fugacity_coefficient;
    Verdict verdict = far_from_boundary;
    for (int sign = is_liquid() ? 1 : -1, trial = 0; trial < 2; ++trial, sign = -sign) {
      Vector logs;
      for (int i = 0; i < N; ++i) logs[i] = sign * log(eos.estimated_vapour_pressure(i) / pressure);
      const double total = descend(feed, logs);
      if (largest(logs) < 1e-2) continue;
      verdict = near_boundary;
      if (!(total > 1 + 1e-9)) continue;
      for (int i = 0; i < N; ++i) log_ratios[i] = sign * logs[i];
      return two_phases;
    }
    return verdict;
  }

  /// Takes a trial phase, as the logarithms of its amounts over the feed's, to a stationary point, and
  /// returns its total amount. Every fifth step is extrapolated along the dominant eigenvalue (Crowe and
  /// Nishio 1975).
  FLUVIA_FN double descend(const Vector& feed, Vector& logs) const {
    double total = 0;
    Vector last_change{};
    for (int iteration = 1; iteration <= 200 && largest(logs) >= 1e-2; ++iteration) {
      Vector trial;
      total = 0;
      for (int i = 0; i < N; ++i) total += trial[i] = z[i] * exp(logs[i]);
      for (int i = 0; i < N; ++i) trial[i] /= total;
      const Vector change = feed - eos_phase(eos, pressure, trial).log_fugacity_coefficient - logs;
      if (largest(change) < 1e-6) break;
      const double rate = iteration % 5 == 0 ? dot(change, change) / dot(change, last_change) : 0;
      const double stretch =
          rate > 0 && rate < 1 ? min(1 / (1 - rate), max(1, 0.3 * largest(logs) / largest(change))) : 1;
      for (int i = 0; i < N; ++i) logs[i] += stretch * change[i];
      last_change = change;
    }
    return total;
  }
};

/// Numbers what the flash leaves for each cell: after these, the mole fractions of the oil and then of the
/// gas, and in a thermal model the enthalpy in a volume of each.
// clang-format off
enum Flashed : int {
  gas_volume_share, flashed_molar_density, flashed_viscosity = flashed_molar_density + 2,
  flashed_density = flashed_viscosity + 2, flashed_fractions = flashed_density + 2,
};
// clang-format on

}  // namespace fluvia::reservoir
