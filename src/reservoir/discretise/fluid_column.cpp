#include "reservoir/discretise/fluid_column.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::reservoir {

FluidColumn::FluidColumn(const Equilibrium& equilibrium, const Fluid<int>& fluid, double gravity, double top,
                         double bottom, std::function<double(double, double)> mixture_density)
    : mixture_density_(std::move(mixture_density)),
      equilibrium_(equilibrium),
      fluid_(fluid),
      gravity_(gravity),
      top_(top),
      spacing_(std::max(bottom - top, 1.0) / intervals) {
  // Without a table, gas and its solvent are saturated at their contact, whose pressure depends a little on
  // that in turn.
  contact_pressure_.fill(equilibrium.datum_pressure);
  const bool mixing = fluid.spec.features().dissolved_gas || fluid.spec.features().vaporised_oil;
  for (int pass = mixing && equilibrium.datum_depth != equilibrium.gas_contact ? 4 : 1; pass > 0; --pass) {
    integrate_all();
    if (pass == 1) break;
    for (const Phase phase : {fluid.spec.features().solvent(), gas})
      contact_pressure_[phase] = pressure(phase, equilibrium.gas_contact);
  }
}

void FluidColumn::integrate_all() {
  const Features& features = fluid_.spec.features();
  const Equilibrium& e = equilibrium_;
  const Phase middle = features.reference_phase();
  const bool has_water_zone = features.has(water) && middle != water;
  const bool has_gas_zone = features.has(gas) && middle != gas && !mixture_density_;
  const bool in_water = has_water_zone && e.datum_depth > e.water_contact;
  const bool in_gas = has_gas_zone && !in_water && e.datum_depth < e.gas_contact;
  integrate(in_water ? water : in_gas ? gas : middle, e.datum_depth, e.datum_pressure);
  if (in_water)
    integrate(middle, e.water_contact, pressure(water, e.water_contact) + e.water_contact_capillary_pressure);
  if (in_gas)
    integrate(middle, e.gas_contact, pressure(gas, e.gas_contact) - e.gas_contact_capillary_pressure);
  if (has_water_zone && !in_water) {
    integrate(water, e.water_contact, pressure(middle, e.water_contact) - e.water_contact_capillary_pressure);
  }
  if (has_gas_zone && !in_gas)
    integrate(gas, e.gas_contact, pressure(middle, e.gas_contact) + e.gas_contact_capillary_pressure);
}

void FluidColumn::integrate(Phase phase, double depth, double pressure) {
  std::vector<double>& column = pressures_[phase];
  column.resize(intervals + 1);
  const auto depth_of = [&](int node) { return top_ + node * spacing_; };
  const int nearest =
      static_cast<int>(std::clamp<double>(std::round((depth - top_) / spacing_), 0, intervals));
  column[nearest] = step(phase, depth, depth_of(nearest), pressure);
  for (int n = nearest; n < intervals; ++n)
    column[n + 1] = step(phase, depth_of(n), depth_of(n + 1), column[n]);
  for (int n = nearest; n > 0; --n) column[n - 1] = step(phase, depth_of(n), depth_of(n - 1), column[n]);
}

/// The classical Runge-Kutta method, in steps of at most 10 m.
double FluidColumn::step(Phase phase, double from, double to, double pressure) const {
  const int steps = static_cast<int>(std::min(std::ceil(std::abs(to - from) / 10), 1e4));
  const double h = (to - from) / steps;
  for (int i = 0; i < steps; ++i) {
    const double depth = from + i * h;
    const double k1 = gradient(phase, depth, pressure);
    const double k2 = gradient(phase, depth + h / 2, pressure + h / 2 * k1);
    const double k3 = gradient(phase, depth + h / 2, pressure + h / 2 * k2);
    const double k4 = gradient(phase, depth + h, pressure + h * k3);
    pressure += h / 6 * (k1 + 2 * k2 + 2 * k3 + k4);
  }
  return pressure;
}

double FluidColumn::gradient(Phase phase, double depth, double pressure) const {
  // A contact far outside the reservoir can lead the integration to pressures that no fluid has.
  const double p = std::max(pressure, 1e3);
  if (mixture_density_ && phase != water) return gravity_ * mixture_density_(depth, p);
  const double r = ratio(phase, depth, p);
  const Fluid<int> fluid = fluid_at(depth);
  const auto properties = phase == water ? fluid.at<water>(p, r)
                          : phase == oil ? fluid.at<oil>(p, r)
                                         : fluid.at<gas>(p, r);
  return gravity_ * std::max(fluid.density(phase, properties.shrinkage, r), 0.0);
}

Fluid<int> FluidColumn::fluid_at(double depth) const {
  return {fluid_.tables, fluid_.spec.features(), fluid_.region,
          equilibrium_.temperature_at(depth).value_or(0)};
}

double FluidColumn::pressure(Phase phase, double depth) const {
  const std::vector<double>& column = pressures_[phase];
  const double place = (depth - top_) / spacing_;
  const int left = static_cast<int>(std::clamp<double>(place, 0, intervals));
  if (place < 0 || left == intervals) return step(phase, top_ + left * spacing_, depth, column[left]);
  return std::lerp(column[left], column[left + 1], place - left);
}

double FluidColumn::ratio(Phase phase, double depth, double pressure) const {
  if (phase != gas && phase != fluid_.spec.features().solvent()) return 0;
  const auto saturated = [&](double p) {
    return phase != gas ? fluid_at(depth).saturated_dissolved_gas(p)
                        : fluid_at(depth).saturated_vaporised_oil(p);
  };
  const Curve& ratios = phase != gas ? equilibrium_.dissolved_gas : equilibrium_.vaporised_oil;
  const Curve& saturation_pressures = phase != gas ? equilibrium_.bubble_point : equilibrium_.dew_point;
  if (!ratios.x.empty()) return std::min(value_at(ratios, depth), saturated(pressure));
  const double limit =
      saturation_pressures.x.empty() ? contact_pressure_[phase] : value_at(saturation_pressures, depth);
  return std::min(saturated(limit), saturated(pressure));
}

}  // namespace fluvia::reservoir
