#include "reservoir/wells/well_operator.hpp"

#include <algorithm>
#include <numeric>

#include "reservoir/field/economics.hpp"

namespace fluvia::reservoir {
namespace {

/// Up to this Newton iteration, a well that could not flow tries again. After it the well rests, so that the
/// iteration can end, and `find_idle_wells` judges whether it may.
constexpr int last_revival = 8;

/// A well whose static pressure lies no further than this inside its limit has nothing to give.
constexpr double negligible_drawdown = 1e3;

bool operate_differently(const FieldState& a, const FieldState& b) {
  return a.wells != b.wells || a.groups != b.groups || a.production_tables != b.production_tables ||
         a.injection_tables != b.injection_tables || a.face_scalings != b.face_scalings ||
         a.network != b.network;
}

}  // namespace

WellOperator::WellOperator(const Case& model, const Cells& cells, run::StateSet& state)
    : model_(model),
      cells_(cells),
      layout_(model),
      stored_(model, layout_, state),
      lift_(model.capacity),
      system_(model, cells, layout_, lift_, stored_, state),
      separators_(model, cells, stored_, state),
      surface_(model, lift_, stored_, state),
      closures_(model, layout_, stored_, state),
      guides_(model, stored_, state),
      ledger_(model, layout_, stored_, state),
      heat_(model, cells, stored_, state),
      recycling_(model, stored_, state),
      highest_water_cuts_(layout_.well_count()),
      stopped_(layout_.well_count()),
      statuses_(layout_.well_count(), WellStatus::shut) {
  state.add("highest_water_cuts", highest_water_cuts_);
  state.add_later("wells_stopped", stopped_, stopped_);
  for (const char* name : {"highest_water_cuts", "wells_stopped"})
    state.relocate(name, stored_.sources({.per_well = 1}));
  shown_.resize(std::size_t{shown_count} * layout_.well_count());
  state.add_later("wells_shown", shown_, shown_);
  state.relocate("wells_shown", stored_.sources({.per_well = shown_count}));
  state.add("run_ends", ends_run_);
}

bool WellOperator::begin_step(const std::shared_ptr<const FieldState>& field,
                              const std::shared_ptr<const FieldState>& filled, double time,
                              const Voidage& voidage) {
  const std::shared_ptr<const FieldState> before = std::exchange(last_field_, field);
  const std::vector<int> tested = closures_.begin_tests(*field, before ? *before : *field, time);
  bool changed = !before || (before != field && operate_differently(*before, *field));
  dying_.clear();
  if (tape_) tape_ = {.time = time, .highest_water_cuts = highest_water_cuts_};
  start_wells(filled, voidage);
  if (!tested.empty()) {
    optimise_lift_gas(time);
    reports_ = solve_at_start();
    describe_wells(true);
    close_dead_wells(tested, time);
    for (const int w : tested) Economics{model_, layout_, *field, wells_, closures_, time}.check_well(w);
    changed |= closures_.end_tests(tested);
    start_wells(filled, voidage);
  }
  if (changed && surface_.has_network()) {
    surface_.balance([&] {
      follow_surface();
      return rates_under(own_limits);
    });
    if (tape_) tape_->start.push_back(event(WellEvent::balance, own_limits, tried_));
  }
  changed |= optimise_lift_gas(time);
  group_targets_ = has_group_targets(*field);
  group_controls_.assign(field->groups.size(), std::nullopt);
  if (group_targets_) {
    potentials_ = rates_under(pressure_limits);
    if (tape_) {
      tape_->start.push_back(event(WellEvent::potentials, pressure_limits, tried_));
      tape_->potentials = potentials_;
      tape_->guides = std::make_shared<GuideRates>(guides_);
    }
    guides_.update(*field, time, potentials_);
  }
  cool_injectors();
  return changed;
}

void WellOperator::start_wells(const std::shared_ptr<const FieldState>& field, const Voidage& voidage) {
  const bool fresh = open_wells(field, voidage);
  compute_heads();
  if (fresh) {
    solve_at_start();
    compute_heads();
  }
  // Wear and rates depend on each other, and a few rounds bring them together.
  for (int round = 0; round < 4 && cells_.features().wears_walls; ++round) wear_walls();
}

void WellOperator::compute_heads() {
  if (tape_)
    tape_->start.push_back(
        {.kind = WellEvent::heads, .frame = system_.frame(WellSystem::Moment::before_heads)});
  system_.compute_heads();
}

const std::vector<WellReport>& WellOperator::solve_at_start() {
  const std::vector<WellReport>& reports = system_.solve(true);
  if (tape_) tape_->start.push_back(event(WellEvent::solution, WellSystem::all_limits, reports));
  return reports;
}

WellEvent WellOperator::event(WellEvent::Kind kind, unsigned limits, std::vector<WellReport> reports) const {
  using enum WellSystem::Moment;
  return {.kind = kind,
          .limits = limits,
          .frame = system_.frame(kind == WellEvent::solution ? after_solve : after_trial),
          .reports = std::move(reports),
          .surface = surface_.has_network() ? std::make_shared<Surface>(surface_) : nullptr};
}

void WellOperator::cool_injectors() {
  const auto loses_heat = [](const std::shared_ptr<const Well>& well) {
    return well && !well->producer && well->heat_loss;
  };
  if (std::ranges::none_of(field_->wells, loses_heat)) return;
  coordinate(false);
  const std::vector<WellReport> reports = system_.try_with(WellSystem::all_limits);
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (statuses_[w] == WellStatus::shut || !loses_heat(field_->wells[w])) continue;
    WellSetting& setting = system_.setting(w);
    setting.temperature = heat_.arrival_temperature({w, *field_->wells[w], setting, reports[w]});
  }
  system_.upload_settings();
}

void WellOperator::wear_walls() {
  reports_ = system_.solve(true);
  describe_wells(false);
  ledger_.book(*field_, 0, wells_);
  const int carried_solute = model_.solute_of_module(cells_.features().module_count - 2);
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (statuses_[w] == WellStatus::shut) continue;
    const Well& well = *field_->wells[w];
    if (well.producer || well.phase != water) continue;
    const auto given = well.concentrations.find(carried_solute);
    for (const Connection* connection : closures_.open_connections(w, well)) {
      const ConnectionResult& flow =
          wells_[w].connections[layout_.slot_of(w, *connection) - layout_.first_slot(w)];
      const Injection injection{.well = model_.schedule.well_names[w],
                                .tables = well.module_tables,
                                .concentration = given == well.concentrations.end() ? 0 : given->second,
                                .speed = std::max(-flow.rate[water], 0.0) / connection->wall_area,
                                .throughput = flow.injected[water] / connection->wall_area};
      system_.wear(w, *connection, model_.modules.back().wear(injection));
    }
  }
  system_.upload_geometry();
}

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

bool WellOperator::add_flows(const SystemView& system, int iteration) {
  if (iteration == 0) revivals_.assign(layout_.well_count(), 0);
  system_.evaluate_sandfaces();
  bool settled = true;
  for (int pass = 0; pass == 0 || (pass < 8 && update_separators()); ++pass) {
    if (iteration < field_->group_iterations) coordinate(iteration > 0);
    settled = solve_reviving(iteration);
  }
  system_.add_flows(system);
  return settled && unsolved_well() < 0;
}

// A rate limit does not feel the cell's pressure, so one iteration can take the cell past the well's pressure
// limit, and the next, without flow, all the way back. Held to its pressure limit alone, the well finds the
// solution between the two.
bool WellOperator::solve_reviving(int iteration) {
  const bool may_revive = iteration <= last_revival;
  std::vector<std::pair<int, WellSetting>> freed;
  for (int w = 0; w < layout_.well_count() && iteration > 0 && may_revive; ++w) {
    if (!is_stalled(w) || revivals_[w] == 2) continue;
    WellSetting& setting = system_.setting(w);
    freed.emplace_back(w, setting);
    // Segments that stand still fill with the reservoir's fluid, whose weight may then keep them still.
    if (setting.segment_count > 1) system_.restart(w);
    for (int control = 0; control < control_count; ++control) {
      if ((pressure_limits >> control & 1) == 0) setting.limit[control] = unlimited;
    }
  }
  if (!freed.empty()) system_.upload_settings();
  reports_ = system_.solve(may_revive);
  bool settled = true;
  // A segmented well that has only now stopped has yet to be started anew.
  for (int w = 0; w < layout_.well_count() && iteration < last_revival; ++w) {
    const bool was_freed = std::ranges::count(freed, w, &std::pair<int, WellSetting>::first) > 0;
    if (is_stalled(w) && system_.setting(w).segment_count > 1 && !was_freed && revivals_[w] < 2)
      settled = false;
  }
  for (const auto& [w, setting] : freed) {
    system_.setting(w) = setting;
    if (reports_[w].mode == no_flow) continue;
    ++revivals_[w];
    settled = false;
  }
  if (!freed.empty()) system_.upload_settings();
  return settled;
}

int WellOperator::unsolved_well() const {
  const auto unsolved = std::ranges::find(reports_, 0, &WellReport::converged);
  return unsolved == reports_.end() ? -1 : static_cast<int>(unsolved - reports_.begin());
}

bool WellOperator::is_stalled(int index) const {
  return statuses_[index] == WellStatus::open && reports_[index].mode == no_flow &&
         system_.setting(index).stopped == 0;
}

bool WellOperator::any_stalled() const {
  for (int w = 0; w < std::ssize(reports_); ++w) {
    if (is_stalled(w)) return true;
  }
  return false;
}

WellOperator::Idle WellOperator::find_idle_wells() {
  Idle idle;
  dying_.clear();
  if (!any_stalled()) return idle;
  const std::vector<WellReport> retried = system_.try_with(WellSystem::all_limits);
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (!is_stalled(w) || !retried[w].converged || retried[w].mode == no_flow) continue;
    const WellSetting& setting = system_.setting(w);
    if (setting.direction > 0 && setting.limit[tubing_head_pressure] < unlimited) {
      dying_.push_back(w);
    } else if (setting.direction * (reports_[w].pressure - setting.limit[bottom_hole_pressure]) >
               negligible_drawdown) {
      idle.well = w;
    }
  }
  idle.dying = !dying_.empty();
  return idle;
}

bool WellOperator::needs_potentials() const {
  return std::ranges::any_of(field_->wells, [](const auto& well) {
    return well && (well->economic.on_potentials || well->injection_limit.on_potential);
  });
}

WellSurvey WellOperator::survey_start() {
  coordinate(false);
  reports_ = system_.try_with(WellSystem::all_limits);
  return survey();
}

WellSurvey WellOperator::survey() {
  WellSurvey survey;
  for (int w = 0; w < layout_.well_count(); ++w) {
    const WellSetting& setting = system_.setting(w);
    const double weight = statuses_[w] == WellStatus::open ? setting.efficiency * setting.direction : 0;
    for (int c = 0; c < cells_.features().components(); ++c)
      survey.flows.push_back(reports_[w].converged ? weight * reports_[w].rate[c] : 0);
  }
  if (!has_economic_limits(*field_)) return survey;
  describe_wells(needs_potentials());
  const std::vector<GroupResult> groups = ledger_.book(*field_, 0, wells_);
  const Economics economics{model_, layout_, *field_, wells_, closures_, 0};
  for (int w = 0; w < layout_.well_count(); ++w) survey.strains.push_back(economics.well_strain(w));
  for (int g = 0; g < std::ssize(groups); ++g) survey.strains.push_back(economics.group_strain(g, groups[g]));
  return survey;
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

Rates WellOperator::surface_rates(int index, const Amounts& amounts) const {
  return separators_.surface_rates(index, system_.setting(index).direction > 0, amounts);
}

WellGauge WellOperator::gauge(int index, const WellReport& report) const {
  if (statuses_[index] == WellStatus::shut) return {};
  const WellSetting& setting = system_.setting(index);
  return {field_->wells[index].get(), setting.pvt_region, setting.lift_table, report,
          setting.artificial_lift};
}

std::vector<Rates> WellOperator::rates_under(unsigned limits) {
  std::vector<Rates> rates;
  tried_ = system_.try_with(limits);
  for (const WellReport& report : tried_)
    rates.push_back(report.converged ? surface_rates(static_cast<int>(rates.size()), report.rate) : Rates());
  return rates;
}

void WellOperator::book(double step, Balance& balance) const {
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (statuses_[w] == WellStatus::shut) continue;
    const double duration = step * system_.setting(w).efficiency * system_.setting(w).direction;
    for (int c = 0; c < cells_.features().components(); ++c) balance.book(c, -duration * reports_[w].rate[c]);
  }
}

bool WellOperator::end_step(double time, double step, const Voidage& voidage, bool with_potentials,
                            const std::function<void(std::vector<WellResult>&)>& add_tracers) {
  const long long closures = closures_.count();
  if (tape_) {
    tape_->end = event(WellEvent::solution, WellSystem::all_limits, reports_);
    tape_->statuses = statuses_;
  }
  voidage_ = voidage;
  describe_wells(with_potentials || needs_potentials());
  add_tracers(wells_);
  keep_shown();
  groups_ = ledger_.book(*field_, step, wells_);
  heat_.end_step(step, wells_);
  recycling_.end_step(groups_);
  if (!field_->network.empty()) {
    std::vector<Rates> produced;
    for (const WellResult& well : wells_) produced.push_back(well.produced.rate.surface);
    const std::vector<double> pressures = surface_.group_pressures(produced);
    for (std::size_t g = 0; g < groups_.size(); ++g) groups_[g].node_pressure = pressures[g];
  }
  for (int w = 0; w < layout_.well_count(); ++w) {
    stopped_[w] = statuses_[w] == WellStatus::stopped;
    const Rates& rates = wells_[w].produced.rate.surface;
    if (rates[water] > 0)
      highest_water_cuts_[w] = std::max(highest_water_cuts_[w], rates[water] / rate_of(liquid_rate, rates));
  }

  std::vector<int> all(layout_.well_count());
  std::iota(all.begin(), all.end(), 0);
  close_dead_wells(all, time);
  const Economics economics{model_, layout_, *field_, wells_, closures_, time};
  for (const int w : all) ends_run_ |= economics.check_well(w);
  for (int g = 0; g < std::ssize(groups_); ++g) {
    groups_[g].production_control = group_controls_[g];
    if (field_->groups[g]) ends_run_ |= economics.check_group(g, groups_[g]);
  }
  return closures_.count() > closures;
}

void WellOperator::close_dead_wells(const std::vector<int>& candidates, double time) {
  std::vector<WellReport> retried;
  for (const int w : candidates) {
    if (!is_stalled(w)) continue;
    const Well& well = *field_->wells[w];
    if (well.history || !well.producer || surface_.could_lift_more(w)) continue;
    if (retried.empty()) retried = system_.try_with(own_limits);
    if (retried[w].mode == no_flow || std::ranges::count(dying_, w) > 0)
      closures_.close(w, Closures::physical, time, "it cannot flow at its pressure limits");
  }
}

}  // namespace fluvia::reservoir
