#include "reservoir/adjoint/well_sweep.hpp"

#include <algorithm>

#include "reservoir/adjoint/differences.hpp"
#include "reservoir/summary/measures.hpp"

namespace fluvia::reservoir {

WellSweep::WellSweep(const Case& model, Simulator& simulator, const Observer& observer, CellAdjoint& cells,
                     Inputs& bars)
    : model_(model),
      simulator_(simulator),
      system_(simulator.wells().system()),
      layout_(simulator.wells().layout()),
      observer_(observer),
      cells_(cells),
      factor_bars_(bars[{Input::factor, 0}]),
      limit_bars_(bars[{Input::limit, 0}]),
      device_(simulator.cells(), simulator.wells()),
      water_cuts_(model, {{.mnemonic = "WWCT"}}),
      heads_{std::vector<WellInputBars>(layout_.well_count()),
             std::vector<ConnectionInputBars>(layout_.slot_count())},
      network_bars_(layout_.well_count()),
      highest_cut_bars_(layout_.well_count()) {
  const std::size_t periods = model.schedule.step_count() + simulator.field().own_commands().size();
  factor_bars_.resize(periods * layout_.slot_count());
  limit_bars_.resize(periods * layout_.well_count() * control_count);
}

void WellSweep::add_demands(int step, Demands& demands) {
  demands.field = std::exchange(lagged_.field, {});
  const std::vector<StepRecord>& steps = observer_.steps();
  for (int w = 0; w < layout_.well_count(); ++w) {
    if (highest_cut_bars_[w] == 0 ||
        steps[step + 1].tape.highest_water_cuts[w] == steps[step].tape.highest_water_cuts[w])
      continue;
    demands.vectors.push_back(
        {&water_cuts_, static_cast<std::size_t>(w), std::exchange(highest_cut_bars_[w], 0)});
  }
}

std::vector<WellReport> WellSweep::repeat(const WellEvent& event) {
  system_.restore(event.frame);
  if (simulator_.cells().hydrocarbons() != nullptr) take_marginal_yields(event);
  system_.evaluate_sandfaces();
  return system_.solve(false, event.limits);
}

// Newton's method holds a separator's yields fixed. With the marginal ones a well has the same solution,
// since surface rates grow in proportion to a stream, and its linearisation is exact.
void WellSweep::take_marginal_yields(const WellEvent& event) {
  const WellTape& tape = record().tape;
  if (&event != &tape.end && event.kind != WellEvent::capacities) return;
  for (int w = 0; w < layout_.well_count(); ++w) {
    WellSetting& setting = system_.setting(w);
    if (tape.statuses[w] != WellStatus::open || setting.direction < 0 || event.reports[w].mode == no_flow)
      continue;
    const PerPhase<Amounts> yields =
        marginal_yields(simulator_.wells().meter(), w, true, event.reports[w].rate);
    const auto weigh = [&](Control control, Control kind) {
      for (int c = 0; c < max_components; ++c)
        setting.weights[control][c] = rate_of(kind, {yields[water][c], yields[oil][c], yields[gas][c]});
    };
    for (const Control kind : rate_controls) weigh(kind, kind);
    if (tape.capacities && tape.share_kinds[w]) weigh(group_share, *tape.share_kinds[w]);
  }
  system_.upload_settings();
}

void WellSweep::coordinate(const WellEvent& event) {
  reports_ = repeat(event);
  coordination_.emplace(simulator_, record(), event, reports_, observer_.field_before(step_));
  feedback_.reset();
  if (coordination_->limits().empty()) return;
  feedback_.emplace(*coordination_, event.frame.slots);
  const auto ones_in = [&](int shown) {
    Showing one{};
    one[shown] = 1;
    return std::vector(layout_.well_count(), one);
  };
  const auto respond = [&](int shown, const std::vector<WellReport>& reports, const WellOutputs& seeds) {
    device_.pull_back_solution(seeds, {}, {});
    feedback_->add_response(shown, reports, device_.inputs().limits(), device_.by_cell());
  };
  if (feedback_->depends_on(headroom)) {
    respond(headroom, repeat(*record().tape.capacities), coordination_->capacity_bars(ones_in(headroom)));
    repeat(event);
  }
  for (int shown = 0; shown <= headroom; ++shown) {
    if (feedback_->depends_on(shown)) respond(shown, reports_, coordination_->solution_bars(ones_in(shown)));
  }
  feedback_->factor();
}

Feedback::Bars WellSweep::close_feedback(const std::vector<double>& limit_bars) const {
  std::vector<double> direct = feedback_->of_limits(reports_, limit_bars);
  for (std::size_t j = 0; j < direct.size(); ++j) {
    const auto [well, kind] = coordination_->limits()[j];
    if (kind == tubing_head_pressure) direct[j] += network_bars_[well];
  }
  return feedback_->close(direct);
}

void WellSweep::forget_network_bars() {
  for (const auto& [well, kind] : coordination_->limits()) {
    if (kind == tubing_head_pressure) network_bars_[well] = 0;
  }
}

void WellSweep::linearize(int step, const SystemView& system) {
  step_ = step;
  coordinate(record().tape.end);
  system_.add_flows(system);
  device_.set_feedback({});
  if (!feedback_) return;
  device_.set_feedback([this](const std::vector<double>& limit_bars) {
    return feedback_->by_cell(feedback_->close(feedback_->of_limits(reports_, limit_bars)).shown);
  });
}

void WellSweep::pull_back_reports(const WellOutputs& reported) {
  outputs_.add(reported);
  const View<double> bars = cells_.unknowns().bars;
  device_.pull_back_solution(outputs_, {}, bars);
  if (feedback_)
    device_.add_to_cells(feedback_->by_cell(close_feedback(device_.inputs().limits()).shown), bars, 1);
}

void WellSweep::pull_back_end(View<const double> multipliers) {
  const WellTape& tape = record().tape;
  Feedback::Bars fed;
  if (feedback_) {
    device_.pull_back_solution(outputs_, multipliers, {});
    fed = close_feedback(device_.inputs().limits());
    outputs_.add(coordination_->solution_bars(fed.shown));
  }
  pull_back_solution(tape.end, reports_, std::exchange(outputs_, {}), multipliers);
  if (feedback_ && feedback_->depends_on(headroom))
    pull_back_solution(*tape.capacities, repeat(*tape.capacities), coordination_->capacity_bars(fed.shown));
  forget_network_bars();
  coordination_->pull_back_lags(fed.limits, lagged_);
}

void WellSweep::pull_back_start() {
  const std::vector<WellEvent>& events = record().tape.start;
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (event->kind == WellEvent::heads) {
      pull_back_heads(*event);
    } else if (event->kind == WellEvent::solution) {
      pull_back_solution(*event, repeat(*event), std::exchange(outputs_, {}));
    } else if (event->kind == WellEvent::potentials) {
      pull_back_potentials(*event);
    } else if (std::ranges::count(network_bars_, 0.0) < std::ssize(network_bars_)) {
      coordinate(*event);
      const Feedback::Bars fed = close_feedback(std::vector<double>(layout_.well_count()));
      pull_back_solution(*event, reports_, coordination_->solution_bars(fed.shown));
      forget_network_bars();
    }
  }
}

void WellSweep::pull_back_potentials(const WellEvent& event) {
  const std::vector<Rates> bars = std::exchange(lagged_.potentials, {});
  if (std::ranges::count(bars, Rates{}) == std::ssize(bars)) return;
  const std::vector<WellReport> reports = repeat(event);
  WellOutputs outputs{std::vector<WellOutputBars>(bars.size())};
  for (int w = 0; w < std::ssize(bars); ++w) {
    if (bars[w] == Rates{}) continue;
    const PerPhase<Amounts> yields = marginal_yields(simulator_.wells().meter(), w,
                                                     event.frame.settings[w].direction > 0, reports[w].rate);
    for (int c = 0; c < max_components; ++c) {
      for (int p = 0; p < phase_count; ++p) outputs.wells[w].rate[c] += bars[w][p] * yields[p][c];
    }
  }
  pull_back_solution(event, reports, outputs);
}

void WellSweep::pull_back_solution(const WellEvent& event, const std::vector<WellReport>& reports,
                                   const WellOutputs& outputs, View<const double> multipliers) {
  for (const SeedSet& set : cells_.all()) {
    if (&set != &cells_.unknowns()) cells_.evaluate_sandfaces(set);
    device_.pull_back_solution(outputs, multipliers, set.bars);
  }
  const WellInputs inputs = device_.inputs();
  collect_factors(inputs);
  for (int slot = 0; slot < layout_.slot_count(); ++slot)
    heads_.connections[slot].head += inputs.connections[slot].head;
  for (int w = 0; w < layout_.well_count(); ++w) {
    heads_.wells[w].top_density += inputs.wells[w].top_density;
    if (inputs.wells[w].limit != 0) collect_limit(w, event, reports[w], inputs.wells[w].limit);
  }
}

void WellSweep::pull_back_heads(const WellEvent& event) {
  system_.restore(event.frame);
  for (const SeedSet& set : cells_.all()) {
    cells_.evaluate_sandfaces(set);
    device_.pull_back_heads(heads_, set.bars);
  }
  collect_factors(device_.inputs());
  outputs_.add(device_.outputs());
  std::ranges::fill(heads_.wells, WellInputBars{});
  std::ranges::fill(heads_.connections, ConnectionInputBars{});
}

void WellSweep::collect_factors(const WellInputs& inputs) {
  const std::size_t first = std::size_t{1} * record().period * layout_.slot_count();
  for (int w = 0; w < layout_.well_count(); ++w) {
    const Well* const well = record().in_force->wells[w].get();
    if (well == nullptr) continue;
    double cut = record().tape.highest_water_cuts[w];
    const auto multiplier = [&] {
      return well->index_multiplier.x.empty() ? 1 : value_at(well->index_multiplier, cut);
    };
    for (int slot = layout_.first_slot(w); slot < layout_.end_slot(w); ++slot)
      factor_bars_[first + slot] += multiplier() * inputs.connections[slot].factor;
    if (well->index_multiplier.x.empty()) continue;
    double multiplier_bar = 0;
    for (const Connection& connection : well->connections)
      multiplier_bar += connection.factor * inputs.connections[layout_.slot_of(w, connection)].factor;
    add_slopes(
        {&cut, 1}, {&highest_cut_bars_[w], 1}, [&] { return multiplier_bar * multiplier(); }, 1);
  }
}

void WellSweep::collect_limit(int well, const WellEvent& event, const WellReport& report, double bar) {
  if (report.mode == group_share) return;  // The feedback has taken it.
  if (report.mode == tubing_head_pressure && event.surface && event.surface->limits(well)) {
    network_bars_[well] += bar;
    return;
  }
  limit_bars_[(std::size_t{1} * record().period * layout_.well_count() + well) * control_count +
              report.mode] += bar;
  const Well& given = *record().in_force->wells[well];
  if (const auto bound = given.bound.find(report.mode); bound != given.bound.end()) {
    const std::string& name = bound->second;
    std::vector<double>& bars = lagged_.quantities[name];
    const bool of_field = name[0] == 'F';
    bars.resize(of_field ? 1 : layout_.well_count());
    bars[of_field ? 0 : well] += bar * unit_of(model_.reporting.units, static_cast<Control>(report.mode));
  }
  if (report.mode != reservoir_rate) return;
  Sums field = observer_.field_before(step_);
  const int region = event.frame.settings[well].pvt_region;
  const Rates surface = simulator_.wells().meter().separators.separate(given.producer, report.rate);
  const auto room = [&] {
    const Voidage voidage(simulator_.cells(), field);
    return bar * (voidage_limit(given, region, voidage) -
                  rate_of(reservoir_rate, surface, voidage.weights(region, given.producer)));
  };
  add_slopes(field, lagged_.field, room, field.pore_volume());
}

}  // namespace fluvia::reservoir
