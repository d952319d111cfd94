#include <numeric>

#include "reservoir/wells/well_operator.hpp"

// The limits that wells get from one another, through groups, networks and lift gas.

namespace fluvia::reservoir {

void WellOperator::coordinate(bool after_solve) {
  if (!surface_.has_network()) {
    if (group_targets_) share_group_targets(after_solve);
    return;
  }
  surface_.balance([&] {
    follow_surface();
    if (group_targets_) share_group_targets(after_solve);
    return rates_under(WellSystem::all_limits);
  });
}

void WellOperator::follow_surface() {
  for (int w = 0; w < layout_.well_count(); ++w) {
    WellSetting& setting = system_.setting(w);
    if (statuses_[w] == WellStatus::shut || setting.lift_table < 0) continue;
    setting.limit[tubing_head_pressure] = surface_.tubing_head_limit(w);
    setting.artificial_lift = surface_.artificial_lift(w);
  }
  system_.upload_settings();
}

bool WellOperator::optimise_lift_gas(double time) {
  if (!surface_.is_time_to_optimise(time)) return false;
  std::vector<bool> open;
  for (const WellStatus status : statuses_) open.push_back(status == WellStatus::open);
  const bool changed = surface_.optimise(time, open, [&] {
    follow_surface();
    return rates_under(own_limits);
  });
  follow_surface();
  return changed;
}

void WellOperator::share_group_targets(bool after_solve) {
  const std::vector<WellReport> capacities = system_.try_with(own_limits);
  std::vector<Offer> offers(capacities.size());
  const auto total = [](const WellReport& report) {
    return std::accumulate(report.rate.data, report.rate.data + max_components, 0.0);
  };
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (statuses_[w] != WellStatus::open) continue;
    Offer& offer = offers[w];
    offer = {surface_rates(w, capacities[w].rate), potentials_[w],
             voidage_->weights(system_.setting(w).pvt_region, field_->wells[w]->producer)};
    // A well that has been cut back yields another mixture than it would at its full rate.
    if (!after_solve || reports_[w].mode != group_share || total(reports_[w]) <= 0) continue;
    offer.rates = surface_rates(w, reports_[w].rate);
    for (double& rate : offer.rates) rate *= total(capacities[w]) / total(reports_[w]);
  }
  group_controls_ = allocate(*field_, guides_, offers);
  if (tape_) {
    tape_->capacities = event(WellEvent::capacities, own_limits, capacities);
    tape_->share_kinds.clear();
    for (const Offer& offer : offers) tape_->share_kinds.push_back(offer.cut_for);
  }
  for (int w = 0; w < layout_.well_count(); ++w) {
    const Offer& offer = offers[w];
    const Control kind = offer.cut_for.value_or(oil_rate);
    set_limit(w, group_share, offer.cut_for ? rate_of(kind, offer.rates, offer.voidage) : unlimited,
              weights_of(kind, offer.voidage));
  }
  system_.upload_settings();
}

}  // namespace fluvia::reservoir
