#include "reservoir/discretise/fluids/helmholtz.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <cmath>

#include "fluvia/error.hpp"

namespace fluvia::reservoir {

namespace {

double power(double x, double whole_exponent) {
  double result = 1;
  for (int k = 0; k < whole_exponent; ++k) result *= x;
  return result;
}

}  // namespace

Isotherm::Isotherm(const HelmholtzFluid& fluid, double temperature)
    : fluid_(fluid), temperature_(temperature), ideal_enthalpy_(fluid.heat_capacity) {
  for (const auto& [weight, characteristic] : fluid.vibrations)
    ideal_enthalpy_ += weight * characteristic / temperature / std::expm1(characteristic / temperature);
  const double tau = fluid.critical_temperature / temperature;
  for (const HelmholtzFluid::Term& term : fluid.terms) {
    const double off = tau - term.gamma;
    factors_.emplace_back(term.n * std::pow(tau, term.t) * std::exp(-term.beta * off * off),
                          term.t - 2 * term.beta * tau * off);
  }
}

std::optional<Isotherm::State> Isotherm::from(double density, double pressure) const {
  const double rt = fluid_.gas_constant * temperature_;
  const double wanted = pressure / (rt * fluid_.critical_density);
  double delta = density / (fluid_.molar_mass * fluid_.critical_density);
  for (int iteration = 0; iteration < 100; ++iteration) {
    std::array<double, 7> decay = {1};
    for (std::size_t l = 1; l < decay.size(); ++l) decay[l] = std::exp(-power(delta, static_cast<double>(l)));
    double energy = 0;
    double compressibility = 1;
    double slope = 1;
    double by_tau = 0;
    for (std::size_t k = 0; k < factors_.size(); ++k) {
      const HelmholtzFluid::Term& term = fluid_.terms[k];
      const double off = delta - term.epsilon;
      const double value =
          factors_[k].first * power(delta, term.d) *
          (term.eta != 0 ? std::exp(-term.eta * off * off) : decay[static_cast<int>(term.l)]);
      const double decaying = term.l * power(delta, term.l);
      const double first = term.d - decaying - 2 * term.eta * delta * off;
      energy += value;
      compressibility += value * first;
      slope += value * (first + first * first - term.l * decaying - 2 * term.eta * delta * (delta + off));
      by_tau += value * factors_[k].second;
    }
    if (!(slope > 0)) return std::nullopt;
    const double change = (wanted - delta * compressibility) / slope;
    if (std::abs(change) < 1e-11 * delta) {
      return State{delta * fluid_.critical_density * fluid_.molar_mass,
                   rt / fluid_.molar_mass * (ideal_enthalpy_ + by_tau + compressibility - 1),
                   energy + compressibility - 1 + std::log(delta * fluid_.critical_density * rt)};
    }
    delta += std::clamp(change, -0.15, 0.15);
  }
  return std::nullopt;
}

Isotherm::State Isotherm::at(double pressure) const {
  const double critical = fluid_.critical_density * fluid_.molar_mass;
  const double ideal = pressure * fluid_.molar_mass / (fluid_.gas_constant * temperature_);
  const bool has_liquid = temperature_ < fluid_.critical_temperature;
  auto light = from(std::min(ideal, 0.2 * critical), pressure);
  // Between the phases the equation has branches that mean nothing.
  if (light && has_liquid && light->density > critical) light.reset();
  const auto dense = has_liquid || !light ? from(2.6 * critical, pressure) : std::nullopt;
  if (!light && !dense)
    throw Error(fmt::format("the gas's equation of state has no root at {:.4g} bar and {:.4g} K",
                            pressure / 1e5, temperature_));
  return !dense || (light && light->log_fugacity < dense->log_fugacity) ? *light : *dense;
}

}  // namespace fluvia::reservoir
