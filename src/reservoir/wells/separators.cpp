#include "reservoir/wells/separators.hpp"

#include <algorithm>
#include <numeric>

namespace fluvia::reservoir {

Separators::Separators(const Case& model, const Cells& cells, const StoredLayout& stored,
                       run::StateSet& state)
    : cells_(cells), yields_(2 * model.schedule.well_names.size() * cells.features().hydrocarbons) {
  state.add("separator_yields", yields_);
  state.relocate("separator_yields", stored.sources({.per_well = 2 * cells.features().hydrocarbons}));
  if (yields_.empty()) return;
  const Hydrocarbons& hydrocarbons = *cells.hydrocarbons();
  const auto initial = hydrocarbons.separate(
      hydrocarbons.initial_fractions(model.regions.equilibration[0], model.grid.depth[0]));
  for (int well = 0; well < std::ssize(model.schedule.well_names); ++well) keep(well, initial);
}

void Separators::keep(int well, const Hydrocarbons::Yields& yields) {
  std::ranges::copy(yields.gas,
                    std::ranges::copy(yields.oil, yields_.begin() + 2 * std::ssize(yields.oil) * well).out);
}

PerPhase<Amounts> Separators::yields(int well, bool producer) const {
  const Features& features = cells_.features();
  const auto& scale = cells_.view().amount_scale;
  const int n = features.hydrocarbons;
  PerPhase<Amounts> yields{};
  for (int phase = 0; phase < phase_count; ++phase) {
    if (features.has(phase) && (n == 0 || phase == water))
      yields[phase][features.component(phase)] = 1 / scale[phase];
  }
  if (features.has_added_phase())
    yields[gas][features.module_component(0)] = 1 / cells_.view().modules[0].amount_scale;
  for (int i = 0; i < n; ++i) {
    const int c = features.has(water) + i;
    yields[oil][c] = producer ? yields_[2 * n * well + i] / scale[oil] : 0;
    yields[gas][c] =
        (producer ? yields_[2 * n * well + n + i] : cells_.hydrocarbons()->standard_molar_volume()) /
        scale[oil];
  }
  return yields;
}

Rates Separators::surface_rates(int well, bool producer, const Amounts& amounts) const {
  const PerPhase<Amounts> each = yields(well, producer);
  return {dot(each[water], amounts), dot(each[oil], amounts), dot(each[gas], amounts)};
}

Hydrocarbons::Moles Separators::moles_of(const Amounts& amounts) const {
  const double* first = amounts.data + cells_.features().has(water);
  Hydrocarbons::Moles moles(first, first + cells_.features().hydrocarbons);
  for (double& amount : moles) amount = std::max(amount, 0.0);
  return moles.empty() || std::ranges::max(moles) > 0 ? moles : Hydrocarbons::Moles();
}

Rates Separators::separate(bool producer, const Amounts& amounts) const {
  Rates rates = surface_rates(0, false, amounts);
  const Hydrocarbons::Moles moles = moles_of(amounts);
  if (!producer || moles.empty()) return rates;
  const Hydrocarbons::Yields yields = cells_.hydrocarbons()->separate(moles);
  const auto total = [&](const std::vector<double>& each) {
    return std::inner_product(each.begin(), each.end(), moles.begin(), 0.0) / cells_.view().amount_scale[oil];
  };
  return {rates[water], total(yields.oil), total(yields.gas)};
}

Hydrocarbons::Moles Separators::moles(const Amounts& amounts) const {
  Hydrocarbons::Moles all;
  for (int i = 0; i < cells_.features().hydrocarbons; ++i)
    all.push_back(amounts[cells_.features().has(water) + i] / cells_.view().amount_scale[oil]);
  return all;
}

std::vector<double> Separators::surface_moles(bool producer, const Amounts& amounts) const {
  const Hydrocarbons::Moles all = moles(amounts);
  std::vector<double> parts(2 * all.size());
  if (moles_of(amounts).empty()) return parts;
  const Hydrocarbons& hydrocarbons = *cells_.hydrocarbons();
  const std::vector<double> gas_yields =
      producer ? hydrocarbons.separate(moles_of(amounts)).gas : std::vector<double>();
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double in_gas = producer ? gas_yields[i] / hydrocarbons.standard_molar_volume() : 1;
    parts[i] = all[i] * (1 - in_gas);
    parts[all.size() + i] = all[i] * in_gas;
  }
  return parts;
}

bool Separators::update(int well, const Amounts& amounts) {
  const Hydrocarbons::Moles moles = moles_of(amounts);
  if (moles.empty()) return false;
  const Rates before = surface_rates(well, true, amounts);
  keep(well, cells_.hydrocarbons()->separate(moles));
  const Rates after = surface_rates(well, true, amounts);
  const auto moved = [&](Phase phase) {
    return std::abs(after[phase] - before[phase]) > 1e-5 * after[phase];
  };
  return moved(oil) || moved(gas);
}

}  // namespace fluvia::reservoir
