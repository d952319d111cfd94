#include "reservoir/wells/well_operator.hpp"

#include <algorithm>
#include <numeric>

#include "reservoir/field/economics.hpp"

namespace fluvia::reservoir {
namespace {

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

int WellOperator::unsolved_well() const {
  const auto unsolved = std::ranges::find(reports_, 0, &WellReport::converged);
  return unsolved == reports_.end() ? -1 : static_cast<int>(unsolved - reports_.begin());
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

}  // namespace fluvia::reservoir
