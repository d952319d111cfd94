#include "reservoir/field/guide_rates.hpp"

#include <algorithm>
#include <cmath>

namespace fluvia::reservoir {

GuideRates::GuideRates(const Case& model, const StoredLayout& stored, run::StateSet& state)
    : scales_(model.scales),
      well_count_(model.schedule.well_names.size()),
      values_(well_count_ + model.schedule.group_names.size()) {
  state.add("guide_rates", values_);
  state.relocate("guide_rates", stored.sources({.per_well = 1, .per_group = 1}));
  state.add("guide_rates_updated", updated_);
}

double GuideRates::formula_value(const GuideRateFormula& formula, const Rates& potential) const {
  Rates rates;
  for (int phase = 0; phase < phase_count; ++phase)
    rates[phase] = potential[phase] * scales_.time / scales_.surface_volume[phase];
  const double own = rate_of(formula.kind, rates);
  if (own <= 0) return 0;
  const auto [a, b, c, d, e, f] = formula.coefficients;
  const double first = rates[water] / own;
  const double second = rates[formula.kind == gas_rate ? oil : gas] / own;
  const double below = b + (c != 0 ? c * std::pow(first, d) : 0) + (e != 0 ? e * std::pow(second, f) : 0);
  const double unit = scales_.surface_volume[formula.kind == gas_rate ? gas : oil] / scales_.time;
  return std::pow(own, a) / std::max(below, 1e-20) * unit;
}

void GuideRates::update(const FieldState& field, double time, const std::vector<Rates>& potentials) {
  if (!field.guide_rate_formula) return;
  const GuideRateFormula& formula = *field.guide_rate_formula;
  std::vector<Rates> all = potentials;
  all.resize(values_.size());
  for (std::size_t w = 0; w < well_count_; ++w) {
    if (!field.wells[w] || !field.wells[w]->producer) continue;
    double efficiency = field.wells[w]->efficiency;
    for_each_ancestor(field, field.wells[w]->group, [&](int group) {
      for (int phase = 0; phase < phase_count; ++phase)
        all[well_count_ + group][phase] += efficiency * potentials[w][phase];
      efficiency *= field.groups[group]->efficiency;
    });
  }
  const bool due = time >= updated_ + formula.interval;
  if (due) updated_ = time;
  for (std::size_t k = 0; k < values_.size(); ++k) {
    const double value = formula_value(formula, all[k]);
    double& kept = values_[k];
    if (kept == 0 || value == 0) {
      kept = value;
    } else if (due) {
      kept = std::lerp(kept, formula.may_increase ? value : std::min(value, kept), formula.damping);
    }
  }
}

std::optional<Guide> GuideRates::of_well(const FieldState& field, int index) const {
  const Well& well = *field.wells[index];
  if (well.guide_rate)
    return Guide{*well.guide_rate, well.producer ? well.guide_rate_kind : static_cast<Control>(well.phase)};
  if (well.producer && field.guide_rate_formula) return Guide{values_[index], field.guide_rate_formula->kind};
  return std::nullopt;
}

std::optional<Guide> GuideRates::of_group(const FieldState& field, int index) const {
  const GroupProduction& production = field.groups[index]->production;
  if (production.guide_rate_from_formula && field.guide_rate_formula) {
    return Guide{values_[well_count_ + index], field.guide_rate_formula->kind};
  }
  if (production.guide_rate) return Guide{*production.guide_rate, production.guide_rate_kind};
  return std::nullopt;
}

}  // namespace fluvia::reservoir
