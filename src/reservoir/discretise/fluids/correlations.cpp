#include "reservoir/discretise/fluids/correlations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "reservoir/physics/cubic_eos.hpp"

namespace fluvia::reservoir {

namespace {

constexpr double moles_of_water = 55.508;

double polynomial(double x, std::initializer_list<double> ascending) {
  double sum = 0;
  for (auto coefficient = std::rbegin(ascending); coefficient != std::rend(ascending); ++coefficient)
    sum = sum * x + *coefficient;
  return sum;
}

/// What CO2 and brine hold of each other.
struct Mutual {
  double molality;
  double water_fraction;
};

/// Spycher and Pruess (2005), with the activity of Duan and Sun (2003).
Mutual cool_solubility(double temperature, double pressure, double salt_molality) {
  // In bar and cm³/mol, with the equation of Redlich and Kwong for a gas of CO2 alone.
  const double t = temperature - 273.15;
  const double p = pressure / 1e5;
  const double rt = 83.1446 * temperature;
  const double a = 7.54e7 - 4.13e4 * temperature;
  constexpr double b = 27.80;
  const double z = compressibility_factor(a * p / (rt * rt * std::sqrt(temperature)), b * p / rt, 1, 0);
  const double v = z * rt / p;
  const auto fugacity = [&](double own_a, double own_b) {
    const double spread = std::log((v + b) / v);
    return p / z * v / (v - b) *
           std::exp(own_b / (v - b) + (a * own_b / b * (spread - b / (v + b)) - 2 * own_a * spread) /
                                          (rt * std::sqrt(temperature) * b));
  };
  const bool liquid = t < 31 && v < 94;
  const double k_gas = std::pow(
      10, liquid ? polynomial(t, {1.169, 1.368e-2, -5.380e-5}) : polynomial(t, {1.189, 1.304e-2, -5.446e-5}));
  const double k_water = std::pow(10, polynomial(t, {-2.209, 3.097e-2, -1.098e-4, 2.048e-7}));
  const double of_water = std::min(k_water / fugacity(7.89e7, 18.18) * std::exp((p - 1) * 18.1 / rt), 0.5);
  const double of_gas = fugacity(a, b) / (moles_of_water * k_gas) * std::exp(-(p - 1) * 32.6 / rt);
  const double in_water = of_gas * (1 - (1 - of_gas) / (1 / of_water - of_gas));

  const double lambda = -0.411370585 + 6.07632013e-4 * temperature +
                        (97.5347708 - 0.0237622469 * p) / temperature +
                        0.0170656236 * p / (630 - temperature) + 1.41335834e-5 * temperature * std::log(p);
  const double xi = 3.36389723e-4 - 1.98298980e-5 * temperature + 2.12220830e-3 * p / temperature -
                    5.24873303e-3 * p / (630 - temperature);
  const double molality = moles_of_water * in_water / (1 - in_water) *
                          std::exp(-salt_molality * (2 * lambda + xi * salt_molality));
  return {molality, of_water * moles_of_water / (moles_of_water + molality + 2 * salt_molality)};
}

/// The fugacity coefficients of CO2 and of water in a gas with this mole fraction of water: Redlich and
/// Kwong's equation with the mixing rule of Panagiotopoulos and Reid, in bar and cm³/mol.
std::array<double, 2> wet_fugacity_coefficients(double temperature, double p, double water_fraction) {
  const std::array y = {1 - water_fraction, water_fraction};
  const std::array a = {8.008e7 - 4.984e4 * temperature, 1.337e8 - 1.4e4 * temperature};
  constexpr std::array b = {28.25, 15.70};
  const std::array k = {0.4228 - 7.422e-4 * temperature, 1.427e-2 - 4.037e-4 * temperature};
  const double mean_a = std::sqrt(a[0] * a[1]);
  const double cross = mean_a * (1 - k[0] * y[0] - k[1] * y[1]);
  const double mixed_a = y[0] * y[0] * a[0] + 2 * y[0] * y[1] * cross + y[1] * y[1] * a[1];
  const double mixed_b = y[0] * b[0] + y[1] * b[1];
  const double rt = 83.1446 * temperature;
  const double attraction = mixed_a * p / (rt * rt * std::sqrt(temperature));
  const double covolume = mixed_b * p / rt;
  const double z = compressibility_factor(attraction, covolume, 1, 0);
  std::array<double, 2> coefficients{};
  for (int i = 0; i < 2; ++i) {
    const int j = 1 - i;
    const double pairs = 2 * (y[i] * a[i] + y[j] * cross);
    coefficients[i] =
        std::exp(b[i] / mixed_b * (z - 1) - std::log(z - covolume) -
                 (pairs / mixed_a - b[i] / mixed_b) * attraction / covolume * std::log(1 + covolume / z));
  }
  return coefficients;
}

/// Spycher and Pruess (2010), by their fixed-point iteration.
Mutual hot_solubility(double temperature, double pressure, double salt_molality) {
  constexpr double highest_fitted = 600;  // Beyond it the phases would become one.
  constexpr double most_water = 0.99;     // The brine is about to boil.
  const double t = temperature - 273.15;
  const double p = std::min(pressure / 1e5, highest_fitted);
  const double above = std::max(t - 100, 0.0);
  const double boiling = polynomial(t, {-1.9906e-1, 2.0471e-3, 1.0152e-4, -1.4234e-6, 1.4168e-8});
  const auto compressed = [&](double volume) {
    return std::exp((p - boiling) * volume / (83.1446 * temperature));
  };
  const double k_water =
      std::pow(10, polynomial(t, {-2.1077, 2.8127e-2, -8.4298e-5, 1.4969e-7, -1.1812e-10})) *
      compressed(18.1 + 3.137e-2 * above);
  const double k_gas = std::pow(10, polynomial(t, {1.668, 3.992e-3, -1.156e-5, 1.593e-9})) *
                       compressed(32.6 + 3.413e-2 * above);
  const double margules = polynomial(above, {0, -3.084e-2, 1.927e-5});
  const double lambda = 2.217e-4 * temperature + polynomial(1 / temperature, {0, 1.074, 2648});
  const double xi = 1.3e-5 * temperature + polynomial(1 / temperature, {0, -20.12, 5259});
  const double ions = 2 * salt_molality / moles_of_water;  // For each mole of water.
  const double salting_out = (1 + ions) * std::exp(salt_molality * (2 * lambda + xi * salt_molality));

  double water_in_gas = std::min(boiling / p, most_water);
  double gas_in_brine = 0;
  for (int iteration = 0; iteration < 200; ++iteration) {
    const auto [of_gas, of_water] = wet_fugacity_coefficients(temperature, p, water_in_gas);
    const double x = gas_in_brine;
    const double water_ratio = k_water * std::exp(margules * (2 * x - 1) * x * x) / (of_water * p);
    const double gas_ratio =
        of_gas * p / (moles_of_water * k_gas * std::exp(2 * margules * x * (1 - x) * (1 - x)) * salting_out);
    const double before = water_in_gas;
    water_in_gas = std::min(water_ratio * (1 - x) / (1 + ions), most_water);
    gas_in_brine = std::min(gas_ratio * (1 - water_in_gas), 0.3);
    if (std::abs(water_in_gas - before) + std::abs(gas_in_brine - x) < 1e-10) break;
  }
  return {moles_of_water * (1 + ions) * gas_in_brine / (1 - gas_in_brine), water_in_gas};
}

}  // namespace

double carbon_dioxide_viscosity(double temperature, double density) {
  const double reduced = temperature / 251.196;
  const double dilute =
      1.00697 * std::sqrt(temperature) /
      std::exp(polynomial(std::log(reduced), {0.235156, -0.491266, 5.211155e-2, 5.347906e-2, -1.537102e-2}));
  const double excess =
      polynomial(density, {0, 0.4071119e-2, 0.7198037e-4, 0, 0, 0, 0.2411697e-16 / std::pow(reduced, 3), 0,
                           0.2971072e-22 - 0.1627888e-22 / reduced});
  return 1e-6 * (dilute + excess);
}

double hydrogen_viscosity(double temperature, double density) {
  constexpr double diameter = 0.297;  // nm
  const double scaled = temperature / 30.41;
  const double cross_section =
      std::exp(polynomial(std::log(scaled), {2.09630e-1, -4.55274e-1, 1.43602e-1, -3.35325e-2, 2.76981e-3}));
  const double dilute = 0.021357 * std::sqrt(2.01588 * temperature) / (diameter * diameter * cross_section);
  const double virial = polynomial(1 / scaled, {-0.1870, 2.4871, 3.7151, -11.0972, 9.0965, -3.8292, 0.5166}) *
                        std::pow(diameter * 1e-9, 3) * 6.02214076e23;
  const double t = temperature / 33.145;
  const double squared = std::pow(density / 90.909090909, 2);
  const double dense =
      6.43449673 * squared *
      std::exp(4.56334068e-2 * t + 2.32797868e-1 / t + 9.58326120e-1 * squared / (1.27941189e-1 + t) +
               3.63576595e-1 * std::pow(squared, 3));
  return 1e-6 * (dilute * (1 + virial * density / 2.01588e-3) + dense);
}

double water_viscosity(double temperature, double density) {
  const double t = temperature / 647.096;
  const double d = density / 322 - 1;
  const double dilute = 100 * std::sqrt(t) / polynomial(1 / t, {1.67752, 2.20462, 0.6366564, -0.241605});
  const double dense = polynomial(
      1 / t - 1, {polynomial(d, {5.20094e-1, 2.22531e-1, -2.81378e-1, 1.61913e-1, -3.25372e-2}),
                  polynomial(d, {8.50895e-2, 9.99115e-1, -9.06851e-1, 2.57399e-1}),
                  polynomial(d, {-1.08374, 1.88797, -7.72479e-1}),
                  polynomial(d, {-2.89555e-1, 1.26613, -4.89837e-1, 0, 6.98452e-2, 0, -4.35673e-3}),
                  polynomial(d, {0, 0, -2.57040e-1, 0, 0, 8.72102e-3}),
                  polynomial(d, {0, 1.20573e-1, 0, 0, 0, 0, -5.93264e-4})});
  return 1e-6 * dilute * std::exp((d + 1) * dense);
}

double density_added_by_salt(double temperature, double pressure, double salt) {
  const double t = temperature - 273.15;
  const double p = pressure / 1e6;
  return 1000 * salt *
         (0.668 + 0.44 * salt +
          1e-6 * (300 * p - 2400 * p * salt + t * (80 + 3 * t - 3300 * salt - 13 * p + 47 * p * salt)));
}

double viscosity_factor_of_salt(double temperature, double salt) {
  const auto viscosity = [t = std::max(temperature - 273.15, 0.0)](double s) {
    return 0.1 + 0.333 * s +
           (1.65 + 91.9 * s * s * s) *
               std::exp(-(0.42 * std::pow(std::pow(s, 0.8) - 0.17, 2) + 0.045) * std::pow(t, 0.8));
  };
  return viscosity(salt) / viscosity(0);
}

double diffusivity_in_brine(bool hydrogen, double temperature, double salt_molality) {
  constexpr double room_temperature = 298.15;
  constexpr double liquid_density = 997;

  const double salt = salt_molality * salt_molar_mass / (1 + salt_molality * salt_molar_mass);
  const double viscosity =
      water_viscosity(temperature, liquid_density) * viscosity_factor_of_salt(temperature, salt);
  return (hydrogen ? 4.50e-9 : 1.92e-9) * temperature / room_temperature *
         water_viscosity(room_temperature, liquid_density) / viscosity;
}

double diffusivity_of_vapour(bool hydrogen, double temperature, double pressure) {
  const double mean_molar_mass = 2 / (1 / 18.015 + 1 / (hydrogen ? 2.016 : 44.01));  // g/mol
  const double diameters = std::cbrt(13.1) + std::cbrt(hydrogen ? 6.12 : 26.9);
  return 1.43e-2 * std::pow(temperature, 1.75) /
         (pressure * std::sqrt(mean_molar_mass) * diameters * diameters);
}

double water_vapour_pressure(double temperature) {
  const double tau = 1 - temperature / 647.096;
  const double sum = -7.85951783 * tau + 1.84408259 * std::pow(tau, 1.5) - 11.7866497 * std::pow(tau, 3) +
                     22.6807411 * std::pow(tau, 3.5) - 15.9618719 * std::pow(tau, 4) +
                     1.80122502 * std::pow(tau, 7.5);
  return 22.064e6 * std::exp(sum / (1 - tau));
}

Solubility carbon_dioxide_solubility(double temperature, double pressure, double salt_molality) {
  // Spycher and Pruess pass from one fit to the other between 99 and 109 °C.
  const double hot_share = std::clamp((temperature - 372.15) / 10, 0.0, 1.0);
  const Mutual cool = hot_share < 1 ? cool_solubility(temperature, pressure, salt_molality) : Mutual{};
  const Mutual hot = hot_share > 0 ? hot_solubility(temperature, pressure, salt_molality) : Mutual{};
  return {std::lerp(cool.molality, hot.molality, hot_share),
          std::lerp(cool.water_fraction, hot.water_fraction, hot_share),
          1e-6 * polynomial(temperature - 273.15, {37.51, -9.585e-2, 8.740e-4, -5.044e-7})};
}

Solubility hydrogen_solubility(double temperature, double pressure, double fugacity, double salt_molality) {
  constexpr double volume = 20e-6;
  const double vapour = water_vapour_pressure(temperature);
  const double t = temperature / 647.096;
  const double henry = vapour * std::exp((-4.73284 + 6.08954 * std::pow(1 - t, 0.355)) / t +
                                         6.06066 * std::pow(t, -0.41) * std::exp(1 - t));
  const double poynting = (pressure - vapour) / (gas_constant * temperature);
  const double water_fraction = std::min(vapour / pressure * std::exp(18.1e-6 * poynting) * moles_of_water /
                                             (moles_of_water + 2 * salt_molality),
                                         0.5);
  const double salting_out = (0.64485 - 0.00142 * temperature) * salt_molality;
  return {
      moles_of_water * (1 - water_fraction) * fugacity / henry * std::exp(-volume * poynting - salting_out),
      water_fraction, volume};
}

}  // namespace fluvia::reservoir
