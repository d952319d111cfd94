#include "reservoir/wells/well_heat.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace fluvia::reservoir {
namespace {

/// The rock's resistance to conduction from a well, times 2π and its conductivity (Hasan and Kabir 1994).
double transient_resistance(const HeatLoss& loss, double time) {
  const double t = loss.conductivity * time / (loss.heat_capacity * loss.radius * loss.radius);
  return std::log(std::exp(-0.2 * t) + (1.5 - 0.3719 * std::exp(-t)) * std::sqrt(t));
}

}  // namespace

WellHeat::WellHeat(const Case& model, const Cells& cells, const StoredLayout& stored, run::StateSet& state)
    : cells_(cells) {
  if (!model.thermal) return;
  for (const Capacity::OfWell& well : model.capacity.wells) {
    const auto top =
        std::ranges::min_element(well.cells, {}, [&](int cell) { return model.grid.depth[cell]; });
    initial_temperatures_.push_back(top == well.cells.end() ? 0 : model.initial.temperature[*top]);
  }
  flowing_times_.resize(initial_temperatures_.size());
  state.add_later("flowing_times", flowing_times_, flowing_times_);
  state.relocate("flowing_times", stored.sources({.per_well = 1}));
}

double WellHeat::enthalpy(const Solved& solved, const Amounts& amounts, double temperature) const {
  const Features& features = cells_.features();
  const auto& scale = cells_.view().amount_scale;
  const Fluid<int> fluid = cells_.fluid(solved.setting.pvt_region, temperature);
  double sum = 0;
  for (const Phase phase : {water, oil, gas}) {
    if (!features.has(phase) || (features.hydrocarbons > 0 && phase != water)) continue;
    sum += amounts[features.component(phase)] / scale[phase] *
           fluid.surface_enthalpy(phase, solved.report.pressure);
  }
  for (int i = 0; i < features.hydrocarbons; ++i)
    sum +=
        amounts[features.has(water) + i] / scale[oil] * cells_.hydrocarbons()->ideal_enthalpy(i, temperature);
  return sum;
}

double WellHeat::heat_capacity(const Solved& solved, const Amounts& amounts, double temperature) const {
  return enthalpy(solved, amounts, temperature + 0.5) - enthalpy(solved, amounts, temperature - 0.5);
}

// Ramey (1962).
double WellHeat::after_passage(const Solved& solved, double temperature) const {
  const Well& well = solved.well;
  if (!well.heat_loss || well.heat_loss->transfer_coefficient == 0) return temperature;
  const HeatLoss& loss = *well.heat_loss;
  const double length = loss.length.value_or(well.reference_depth);
  if (length <= 0) return temperature;
  const double deep = initial_temperatures_[solved.index];
  const double rock_at_start = well.producer ? deep : loss.surface_temperature;
  const double rock_at_end = well.producer ? loss.surface_temperature : deep;

  const double resistance = (1 / (loss.radius * loss.transfer_coefficient) +
                             transient_resistance(loss, flowing_times_[solved.index]) / loss.conductivity) /
                            (2 * std::numbers::pi);
  const double relaxation_length = resistance * heat_capacity(solved, solved.report.rate, temperature);
  if (!(relaxation_length > 0)) return rock_at_end;
  const double lag = (rock_at_end - rock_at_start) / length * relaxation_length;
  const double decay = std::expm1(-length / relaxation_length);
  return rock_at_end + lag * decay + (temperature - rock_at_start) * (1 + decay);
}

double WellHeat::arrival_temperature(const Solved& solved) const {
  return after_passage(solved, solved.well.injection_temperature.value_or(standard_temperature));
}

void WellHeat::describe(const Solved& solved, const std::vector<Inflow>& inflows, WellResult& result) const {
  const Amounts& rate = solved.report.rate;
  if (heat_capacity(solved, rate, standard_temperature) <= 0) return;
  double at_head = solved.well.injection_temperature.value_or(standard_temperature);
  result.bottom_temperature = solved.setting.temperature;
  if (solved.well.producer) {
    double capacity = 0;
    double warmth = 0;
    for (const Inflow& inflow : inflows) {
      const double own = std::max(heat_capacity(solved, inflow.rate, inflow.temperature), 0.0);
      capacity += own;
      warmth += own * inflow.temperature;
    }
    if (capacity > 0) result.bottom_temperature = warmth / capacity;
    at_head = after_passage(solved, result.bottom_temperature);
  }
  const auto kind = solved.well.producer ? &Solute::produced_rate : &Solute::injected_rate;
  const double capacity = heat_capacity(solved, rate, at_head);
  result.tallies[heat_tally].*kind =
      enthalpy(solved, rate, at_head) - enthalpy(solved, rate, standard_temperature);
  result.tallies[heat_capacity_tally].*kind = capacity;
  result.tallies[warmth_tally].*kind = capacity * at_head;
}

void WellHeat::end_step(double step, const std::vector<WellResult>& wells) {
  for (std::size_t w = 0; w < flowing_times_.size(); ++w) {
    if (wells[w].bottom_temperature > 0) flowing_times_[w] += step * wells[w].efficiency;
  }
}

}  // namespace fluvia::reservoir
