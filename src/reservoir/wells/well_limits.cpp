#include <algorithm>
#include <numeric>

#include "reservoir/wells/well_operator.hpp"

// How the schedule's wells become the limits and the streams that the kernels read.

namespace fluvia::reservoir {

bool WellOperator::open_wells(const std::shared_ptr<const FieldState>& field, const Voidage& voidage) {
  field_ = field;
  voidage_ = voidage;
  surface_.take(field);
  for (int w = 0; w < layout_.well_count(); ++w) {
    const Well* well = field_->wells[w].get();
    if (well == nullptr) continue;
    statuses_[w] = closures_.status(w, *well);
    auto open = statuses_[w] == WellStatus::shut ? std::vector<const Connection*>()
                                                 : closures_.open_connections(w, *well);
    if (open.empty()) statuses_[w] = WellStatus::shut;
    const double multiplier =
        well->index_multiplier.x.empty() ? 1 : value_at(well->index_multiplier, highest_water_cuts_[w]);
    set_limits(w, *well, system_.connect(w, *well, std::move(open), multiplier));
  }
  const bool fresh = system_.upload_geometry();
  system_.upload_settings();
  system_.evaluate_sandfaces();
  return fresh;
}

void WellOperator::set_limits(int index, const Well& well, WellSetting& setting) {
  setting.stopped = statuses_[index] == WellStatus::stopped ? static_cast<int>(WellSystem::all_limits) : 0;
  setting.first_control = well.control;
  setting.lift_table = lift_.index_of(*field_, well);
  setting.artificial_lift = surface_.artificial_lift(index);
  setting.efficiency = well.efficiency * uptime(*field_, well.group);
  set_stream(well, setting);
  for (int control = 0; control < control_count; ++control)
    setting.limit[control] = well.limits[control].value_or(unlimited);
  setting.limit[tubing_head_pressure] =
      setting.lift_table < 0 ? unlimited : surface_.tubing_head_limit(index);
  setting.limit[reservoir_rate] = voidage_limit(well, setting.pvt_region, *voidage_);
  const Rates voidage = voidage_->weights(setting.pvt_region, well.producer);
  for (const Control kind : rate_controls)
    set_limit(index, kind, setting.limit[kind], weights_of(kind, voidage));
}

void WellOperator::set_stream(const Well& well, WellSetting& setting) const {
  const Features& features = cells_.features();
  setting.phase = features.has(well.phase) ? well.phase : features.reference_phase();
  if (features.thermal && !well.producer)
    setting.temperature = well.injection_temperature.value_or(standard_temperature);
  setting.stream = {};
  if (features.hydrocarbons > 0 && setting.phase != water) {
    const auto fractions =
        well.producer ? cells_.hydrocarbons()->initial_fractions(0, well.reference_depth) : well.stream;
    std::ranges::copy(fractions, setting.stream.data + features.has(water));
    return;
  }
  const CellsView& view = cells_.view();
  // A module's component comes with an amount of its carrier. One that is a phase takes the place of gas.
  std::array<double, max_modules> added{};
  double own = 1;
  for (int slot = 0; slot < features.module_count; ++slot) {
    const double given =
        recycling_.concentration(well, model_.solute_of_module(model_.modules[slot].wear ? slot - 1 : slot));
    const bool is_phase = features.module_carriers[slot] == no_carrier;
    if (setting.phase != (is_phase ? gas : features.module_carriers[slot])) continue;
    added[slot] = given * view.modules[slot].amount_scale / view.amount_scale[setting.phase];
    if (is_phase) own -= given;
  }
  const double total = std::accumulate(added.begin(), added.end(), own);
  setting.stream[features.component(setting.phase)] = own / total;
  for (int slot = 0; slot < features.module_count; ++slot)
    setting.stream[features.module_component(slot)] = added[slot] / total;
}

void WellOperator::set_limit(int index, Control control, double limit, const Rates& weights) {
  WellSetting& setting = system_.setting(index);
  const PerPhase<Amounts> yields = separators_.yields(index, setting.direction > 0);
  bool counts = false;
  for (int c = 0; c < max_components; ++c) {
    setting.weights[control][c] =
        weights[water] * yields[water][c] + weights[oil] * yields[oil][c] + weights[gas] * yields[gas][c];
    counts |= setting.weights[control][c] != 0;
  }
  setting.limit[control] = counts ? limit : unlimited;
  const int bit = 1 << control;
  const bool stopped_anyway = (setting.stopped & pressure_limits) != 0;
  setting.stopped =
      stopped_anyway || setting.limit[control] <= 1e-20 ? setting.stopped | bit : setting.stopped & ~bit;
}

bool WellOperator::update_separators() {
  if (cells_.features().hydrocarbons == 0) return false;
  bool changed = false;
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (statuses_[w] != WellStatus::open || !field_->wells[w]->producer) continue;
    changed |= separators_.update(w, reports_[w].rate);
    renew_rate_limits(w);
  }
  system_.upload_settings();
  return changed;
}

void WellOperator::renew_rate_limits(int index) {
  for (const Control kind : rate_controls)
    set_limit(index, kind, field_->wells[index]->limits[kind].value_or(unlimited), weights_of(kind, {}));
}

}  // namespace fluvia::reservoir
