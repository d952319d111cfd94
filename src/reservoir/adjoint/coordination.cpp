#include "reservoir/adjoint/coordination.hpp"

#include <numeric>
#include <set>

#include "reservoir/adjoint/differences.hpp"
#include "reservoir/field/group_allocation.hpp"

namespace fluvia::reservoir {
namespace {

double total_of(const Amounts& amounts) {
  return std::accumulate(amounts.data, amounts.data + max_components, 0.0);
}

Rates rates_of(const Showing& shown) { return {shown[water], shown[oil], shown[gas]}; }

/// The quantities that give groups their targets.
std::set<std::string> quantities_of_groups(const FieldState& field) {
  std::set<std::string> names;
  for (const auto& group : field.groups) {
    if (!group) continue;
    for (const auto& bound : group->production.bound) names.insert(bound.second);
    for (const GroupInjection& injection : group->injection) {
      for (const auto& bound : injection.bound) names.insert(bound.second);
    }
  }
  return names;
}

}  // namespace

PerPhase<Amounts> marginal_yields(const WellMeter& meter, int well, bool producer, Amounts amounts) {
  PerPhase<Amounts> yields = meter.separators.yields(well, producer);
  if (!producer || meter.cells.hydrocarbons() == nullptr) return yields;
  for (const Phase phase : {oil, gas}) {
    yields[phase] = {};
    add_slopes(amounts.data, yields[phase].data,
               [&] { return meter.separators.separate(true, amounts)[phase]; });
  }
  return yields;
}

Coordination::Coordination(Simulator& simulator, const StepRecord& step, const WellEvent& event,
                           std::vector<WellReport> reports, const Sums& field)
    : simulator_(simulator),
      step_(step),
      event_(event),
      reports_(std::move(reports)),
      has_groups_(event.kind == WellEvent::solution && step.tape.capacities),
      units_(reports_.size()),
      resting_(reports_.size()),
      field_(field),
      in_force_(step.in_force) {
  if (!has_groups_ && !event.surface) return;
  const Separators& separators = simulator.wells().meter().separators;
  for (int w = 0; w < std::ssize(reports_); ++w) {
    const Rates rates = separators.separate(event.frame.settings[w].direction > 0, reports_[w].rate);
    shown_.push_back({rates[water], rates[oil], rates[gas], 1});
    if (event.surface && event.surface->limits(w)) limits_.push_back({w, tubing_head_pressure});
  }
  if (has_groups_) take_group_shares();
}

void Coordination::take_group_shares() {
  const WellTape& tape = step_.tape;
  const Separators& separators = simulator_.wells().meter().separators;
  for (int w = 0; w < std::ssize(reports_); ++w) {
    if (!tape.share_kinds[w]) continue;
    const Amounts& capacity = tape.capacities->reports[w].rate;
    if (reports_[w].mode == group_share && total_of(reports_[w].rate) > 0) {
      limits_.push_back({w, group_share});
      units_[w] = total_of(reports_[w].rate);
      shown_[w][headroom] = total_of(capacity) / units_[w];
    } else if (reports_[w].mode == no_flow) {
      units_[w] = total_of(capacity);
      resting_[w] = separators.separate(event_.frame.settings[w].direction > 0, capacity);
    }
  }
  potentials_ = tape.potentials;
  earlier_guides_ = *tape.guides;
  update_guides();
  update_voidage();
}

void Coordination::update_guides() {
  guides_ = earlier_guides_;
  guides_->update(*in_force_, step_.tape.time, potentials_);
}

void Coordination::update_voidage() {
  const Voidage voidage(simulator_.cells(), field_);
  voidage_.clear();
  for (const WellSetting& setting : event_.frame.settings)
    voidage_.push_back(voidage.weights(setting.pvt_region, setting.direction > 0));
}

std::vector<double> Coordination::evaluate(const std::vector<Showing>& shown) const {
  std::vector<Rates> rates;
  for (const Showing& well : shown) rates.push_back(rates_of(well));
  const std::vector<double> pressures =
      event_.surface ? event_.surface->wanted_pressures(rates) : std::vector<double>();
  std::vector<Offer> offers(has_groups_ ? shown.size() : 0);
  for (std::size_t w = 0; w < offers.size(); ++w) {
    if (step_.tape.statuses[w] != WellStatus::open) continue;
    offers[w] = {.potential = potentials_[w], .voidage = voidage_[w]};
    for (int p = 0; p < phase_count; ++p)
      offers[w].rates[p] = (rates[w][p] + resting_[w][p]) * shown[w][headroom];
  }
  if (has_groups_) allocate(*in_force_, *guides_, offers);

  std::vector<double> values;
  for (const auto& [w, kind] : limits_) {
    if (kind == tubing_head_pressure) {
      values.push_back(pressures[w]);
    } else {
      // The well's own rate counts with the same lagged weights as its share does.
      const Control cut_for = *step_.tape.share_kinds[w];
      values.push_back(rate_of(cut_for, offers[w].rates, voidage_[w]) -
                       rate_of(cut_for, rates_of(shown_[w]), voidage_[w]));
    }
  }
  return values;
}

WellOutputs Coordination::solution_bars(const std::vector<Showing>& bars) const {
  WellOutputs outputs{std::vector<WellOutputBars>(bars.size())};
  for (int w = 0; w < std::ssize(bars); ++w) {
    if (total_of(reports_[w].rate) <= 0) continue;
    const PerPhase<Amounts> yields = marginal_yields(
        simulator_.wells().meter(), w, event_.frame.settings[w].direction > 0, reports_[w].rate);
    for (int c = 0; c < max_components; ++c) {
      double& bar = outputs.wells[w].rate[c];
      for (int p = 0; p < phase_count; ++p) bar += bars[w][p] * yields[p][c];
      if (units_[w] > 0) bar -= bars[w][headroom] * shown_[w][headroom] / units_[w];
    }
  }
  return outputs;
}

WellOutputs Coordination::capacity_bars(const std::vector<Showing>& bars) const {
  WellOutputs outputs{std::vector<WellOutputBars>(bars.size())};
  for (std::size_t w = 0; w < bars.size(); ++w) {
    if (units_[w] > 0) std::ranges::fill(outputs.wells[w].rate.data, bars[w][headroom] / units_[w]);
  }
  return outputs;
}

void Coordination::pull_back_lags(const std::vector<double>& limit_bars, LaggedBars& bars) {
  if (!has_groups_) return;
  const std::vector<double> limits = evaluate(shown_);
  const std::vector<double> guides = guides_->values();
  const std::vector<double> guide_bars = std::exchange(bars.guides, std::vector<double>(guides.size()));
  const bool has_shares = std::ranges::count(limits_, group_share, &Limit::kind) > 0;
  // Changes are summed, so that a large term does not drown a small one.
  const auto change = [&] {
    double sum = 0;
    const std::vector<double> now = has_shares ? evaluate(shown_) : limits;
    for (std::size_t k = 0; k < now.size(); ++k) sum += limit_bars[k] * (now[k] - limits[k]);
    for (std::size_t k = 0; k < guide_bars.size(); ++k)
      sum += guide_bars[k] * (guides_->values()[k] - guides[k]);
    return sum;
  };
  const auto through_guides = [&] {
    update_guides();
    return change();
  };
  bars.potentials.assign(potentials_.size(), {});
  for (std::size_t w = 0; w < potentials_.size(); ++w)
    add_slopes(potentials_[w], bars.potentials[w], through_guides);
  add_slopes(earlier_guides_->values(), bars.guides, through_guides);
  update_guides();
  if (!has_shares) return;

  add_slopes(
      field_, bars.field,
      [&] {
        update_voidage();
        return change();
      },
      field_.pore_volume());
  update_voidage();

  QuantityValues quantities = step_.quantities.before;
  const auto through_targets = [&] {
    in_force_ = simulator_.field().quantities().fill_targets(*step_.in_force, quantities);
    return change();
  };
  for (const std::string& name : quantities_of_groups(*step_.in_force)) {
    if (!quantities.contains(name)) continue;
    bars.quantities[name].resize(quantities.at(name).size());
    add_slopes(quantities.at(name), bars.quantities[name], through_targets);
  }
  in_force_ = step_.in_force;
}

}  // namespace fluvia::reservoir
