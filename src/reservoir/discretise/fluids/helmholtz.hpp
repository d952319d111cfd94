#pragma once

#include <optional>
#include <utility>
#include <vector>

namespace fluvia::reservoir {

/// A reference equation of state: the Helmholtz energy in reduced density δ and inverse reduced temperature
/// τ.
struct HelmholtzFluid {
  /// n δ^d τ^t exp(-δ^l - η (δ - ε)² - β (τ - γ)²), where an `l` of 0 leaves its part out.
  struct Term {
    double n, d, t, l;
    double eta = 0, epsilon = 0, beta = 0, gamma = 0;
  };

  struct Vibration {
    double weight;
    double temperature;
  };

  double gas_constant;
  double molar_mass;
  double critical_temperature;
  double critical_density;  ///< Molar.
  double heat_capacity;     ///< c_p / R of the ideal gas, before vibrations.
  std::vector<Vibration> vibrations;
  std::vector<Term> terms;
};

const HelmholtzFluid& carbon_dioxide();
const HelmholtzFluid& pure_water();
const HelmholtzFluid& hydrogen();

/// A fluid at one temperature.
class Isotherm {
 public:
  struct State {
    double density;
    double enthalpy;  ///< Per mass, from the ideal gas at 0 K.
    double log_fugacity;
  };

  Isotherm(const HelmholtzFluid& fluid, double temperature);

  /// The stable phase.
  State at(double pressure) const;
  /// The root that Newton's method finds from a density, if it stays on one branch.
  std::optional<State> from(double density, double pressure) const;

 private:
  const HelmholtzFluid& fluid_;
  double temperature_;
  double ideal_enthalpy_;  ///< Over RT.
  std::vector<std::pair<double, double>>
      factors_;  ///< Each term's part in τ, and τ times its logarithmic slope.
};

}  // namespace fluvia::reservoir
