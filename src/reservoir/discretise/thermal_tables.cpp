#include "reservoir/discretise/thermal_tables.hpp"

#include <algorithm>
#include <cmath>

#include "fluvia/error.hpp"
#include "reservoir/discretise/fluids/brine_and_gas.hpp"
#include "reservoir/discretise/table_builder.hpp"

namespace fluvia::reservoir {

namespace {

/// How far expansion and compression may take a cell beyond the temperatures that a deck names.
constexpr double by_expansion = 15;

std::pair<double, double> temperature_range(const Case& model) {
  std::vector<double> known{std::ranges::min(model.initial.temperature),
                            std::ranges::max(model.initial.temperature)};
  if (!model.thermal) return {known[0], known[1]};
  for (const AnalyticAquifer& aquifer : model.analytic_aquifers)
    known.push_back(aquifer.temperature.value_or(known[0]));
  for (const SurroundingRock& rock : model.thermal->surroundings)
    known.push_back(rock.temperature.value_or(known[0]));
  const auto [coldest, hottest] = std::ranges::minmax(known);
  const double least = std::min(coldest, model.capacity.coldest_inflow) - by_expansion;
  // Wells report their heat above the standard temperature.
  return {least - std::max(std::ceil(least - standard_temperature), 0.0),
          std::max(hottest, model.capacity.hottest_inflow) + by_expansion};
}

}  // namespace

Tables<double> integrate_specific_heats(const std::vector<Curve>& curves, ArrayStore& store,
                                        const std::vector<double>& at_zero) {
  TableBuilder tables{1};
  for (const Curve& heat : curves) {
    if (heat.x.empty()) {
      tables.add({}, {{}});
      continue;
    }
    Curve energy{{0, heat.x.front()}, {0, heat.x.front() * heat.y.front()}};
    const auto advance = [&](double to) {
      energy.y.push_back(energy.y.back() +
                         (to - energy.x.back()) * value_at(heat, 0.5 * (to + energy.x.back())));
      energy.x.push_back(to);
    };
    for (std::size_t row = 1; row < heat.x.size(); ++row) {
      const int pieces = heat.y[row] == heat.y[row - 1] ? 1 : 16;
      for (int piece = 1; piece <= pieces; ++piece)
        advance(std::lerp(heat.x[row - 1], heat.x[row], 1.0 * piece / pieces));
    }
    advance(heat.x.back() + 1);
    for (double& value : energy.y) value += at_zero.empty() ? 0 : at_zero[&heat - curves.data()];
    tables.add(energy.x, {energy.y});
  }
  return tables.keep_in(store);
}

void add_thermal_tables(const Thermal& thermal, const Features& features, const FluidTables& isothermal,
                        ArrayStore& store, FluidTables& tables) {
  // A deck cannot say what gas absorbs as it leaves the oil. This is methane's, as in OPM Flow.
  constexpr double heat_of_vaporisation = 480.6e3;
  std::vector<double> latent_heats;
  std::vector<Curve> heats;
  TableBuilder factors{1};
  for (int number = 0; number < std::ssize(thermal.regions); ++number) {
    const ThermalRegion& region = thermal.regions[number];
    const Fluid<int> fluid{isothermal, features, number};
    for (int phase = 0; phase < phase_count; ++phase) {
      heats.push_back(region.fluids[phase].specific_heat);
      latent_heats.push_back(phase == gas ? heat_of_vaporisation : 0);
      Curve viscosity = region.fluids[phase].viscosity;
      if (viscosity.x.empty() || !features.has(phase)) {
        factors.add({0}, {{1}});
        continue;
      }
      const double reference =
          (phase == water ? fluid.at<water>(region.viscosity_pressure, 0.0)
                          : fluid.at<oil>(region.viscosity_pressure, region.viscosity_dissolved_gas))
              .viscosity;
      for (double& value : viscosity.y) value /= reference;
      factors.add_with_flat_ends(viscosity.x, {viscosity.y});
    }
  }
  tables.specific_energy = integrate_specific_heats(heats, store, latent_heats);
  tables.viscosity_factor = factors.keep_in(store);
}

StorageTables tabulate_storage(const Case& model, ArrayStore& store) {
  const auto [coldest, hottest] = temperature_range(model);
  if (coldest < 255 || hottest > 574 + (model.thermal ? by_expansion : 0))
    throw InputError("the built-in brine and stored gases are known from 0 to 300 °C");
  constexpr int pressure_count = 560;
  const double log_step = std::log(1.5e8 / StorageTables::least_pressure) / (pressure_count - 1);
  std::vector<double> pressures;
  for (int k = 0; k < pressure_count; ++k)
    pressures.push_back(StorageTables::least_pressure * std::exp(k * log_step));
  const int temperature_count = static_cast<int>(hottest - coldest) + 2;
  const BrineAndGas fluids(model);
  std::vector<double> values;
  for (int k = 0; k < temperature_count; ++k) {
    for (const BrineAndGas::Row& row : fluids.along(coldest + k, pressures))
      values.insert(values.end(), row.begin(), row.end());
  }
  return {store.keep(values),
          {std::log(StorageTables::least_pressure), 1 / log_step, pressure_count},
          {coldest, 1, temperature_count}};
}

}  // namespace fluvia::reservoir
