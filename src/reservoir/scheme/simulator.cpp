#include "reservoir/scheme/simulator.hpp"

#include <fmt/core.h>

#include <cmath>

#include "fluvia/error.hpp"
#include "reservoir/scheme/case_features.hpp"

namespace fluvia::reservoir {

/// A run that converges only with tiny steps would never end.
constexpr int most_crawling_cuts = 200;

Simulator::Simulator(device::Device& device, const Case& model, const SimulatorOptions& options,
                     run::StateSet& state, run::PhaseTimes& phases, const comm::Communicator& ranks)
    : model_(model),
      phases_(phases),
      graph_(features_of(model), options.properties, options.coefficients),
      cells_(device, ranks, model, graph_, state),
      sums_(model, cells_),
      wells_(model, cells_, state),
      equations_(model, cells_, wells_, state, phases),
      newton_(model, cells_, equations_, &wells_.border(), options.newton, state, phases),
      control_(options.steps, state),
      tracers_(model.tracers.empty() ? nullptr : std::make_unique<Tracers>(model, cells_, equations_, state)),
      snapshot_(device, state),
      aquifer_rates_(model.numerical_aquifers.size()) {
  state.add("time", time_);
  state.add("period", period_);
  state.add("reports", reports_);
  state.add("time_steps", steps_);
  state.add("step_cuts", cuts_);
  state.add("crawling_cuts", crawling_cuts_);
  balance_.gained = balance_.lost = std::vector<double>(cells_.features().components());
  state.add("amounts_gained", balance_.gained);
  state.add("amounts_lost", balance_.lost);
  cells_.remember();
  equations_.start();
  sums_.update();
  initial_sums_ = sums_.field();
  initial_field_ = sums_.describe(initial_sums_);
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a)
    initial_aquifer_water_.push_back(sums_.aquifer(a).result().free[water]);
}

void Simulator::take_up_state() {
  cells_.flash();
  cells_.limit_transfer(period(), 0);
  sums_.update();
}

void Simulator::begin_step() {
  const auto timer = phases_("wells");
  if (at_report_time() || steps_ == 0) {
    period_ = reports_;
    control_.begin_period(period().tuning);
  }
  wells_.begin_step(period(), time_, {cells_, sums_.field()});
}

void Simulator::set_step_length(double step) {
  cells_.limit_transfer(period(), step);
  equations_.begin_step(period(), time_, step);
}

void Simulator::step(double latest, bool with_potentials) {
  begin_step();
  const Tuning& tuning = period().tuning;
  // A stop that falls on a report time, but for round-off, is that report time.
  const double end = latest < period().end * (1 - 1e-13) ? latest : period().end;
  snapshot_.take();
  for (;;) {
    const double step = control_.propose(end - time_, tuning);
    set_step_length(step);
    const double extrapolation = control_.extrapolation(step);
    const NewtonResult result = newton_.solve(tuning, extrapolation);
    // A guess beyond a well's pressure limit may stop the well, which would then be closed for good.
    const bool stalled = wells_.any_stalled();
    const bool misled = extrapolation > 0 && stalled;
    if (result.converged && !misled) {
      control_.accept(step, result.iterations, tuning);
      if (stalled) control_.forget_trend();
      if (step > 1e-6 * (period().end - time_)) crawling_cuts_ = 0;
      time_ = step == end - time_ ? end : time_ + step;
      if (time_ == period().end) ++reports_;
      return end_step(step, with_potentials && time_ == end);
    }
    snapshot_.restore();
    cells_.flash();
    if (misled) {
      control_.forget_trend();
      continue;
    }
    ++cuts_;
    if (!control_.reject(step, tuning) || ++crawling_cuts_ > most_crawling_cuts) {
      throw Error(fmt::format("after {:.8g} days, {} even with a step of {:.2g} s", time_ / 86400,
                              result.failure, step));
    }
  }
}

void Simulator::end_step(double step, bool with_potentials) {
  const auto timer = phases_("update");
  ++steps_;
  last_step_ = step;

  cells_.remember();
  const auto aquifer_water = [&](int a) { return sums_.aquifer(a).result().free[water]; };
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a) aquifer_rates_[a] = aquifer_water(a);
  cells_.limit_transfer(period(), 0);
  sums_.update();
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a)
    aquifer_rates_[a] = (aquifer_rates_[a] - aquifer_water(a)) / step;
  const auto wells_timer = phases_("wells");
  wells_.end_step(time_, step, {cells_, sums_.field()}, with_potentials, balance_,
                  [&](std::vector<WellResult>& wells) {
                    if (!tracers_) return;
                    const auto tracers_timer = phases_("tracers");
                    tracers_->advance(period(), step, wells);
                  });
  equations_.end_step(balance_);
}

Results Simulator::results() {
  Results results{.step = reports_, .period = period_, .last = finished(), .time = time_};
  wells_.report(results);
  results.field = sums_.describe(sums_.field());
  results.initial_field = initial_field_;
  for (int r = 0; r < sums_.region_count(); ++r) results.regions.push_back(sums_.describe(sums_.region(r)));
  results.analytic_aquifers = equations_.aquifer_results();
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a) {
    const RegionResult aquifer = sums_.aquifer(a).result();
    results.numerical_aquifers.push_back({model_.numerical_aquifers[a].id, aquifer_rates_[a],
                                          initial_aquifer_water_[a] - aquifer.free[water],
                                          aquifer.pore_volume_pressure});
  }
  results.step_length = last_step_;
  results.time_steps = steps_;
  results.newton_iterations = newton_.iterations();
  results.linear_iterations = newton_.linear_iterations();
  results.cell_values = [this](CellField field, std::span<const int> cells) {
    if (cells.empty()) newton_.linear_solver().make_room();
    return cell_values(field, cells);
  };
  results.tracer_values = [this](int tracer) { return ask({-1, tracer}); };
  results.overall_fractions = [this](int component) {
    return ask({SampleProperty::unknown, 1 + cells_.features().has(water) + component});
  };
  return results;
}

void Simulator::serve(const std::function<void()>& work) {
  std::vector<int> request;
  if (cells_.ranks().root()) work();
  for (cells_.ranks().broadcast(request); !request.empty(); cells_.ranks().broadcast(request))
    answer(request);
}

std::vector<double> Simulator::ask(std::vector<int> request) const {
  cells_.ranks().broadcast(request);
  return answer(request);
}

std::vector<double> Simulator::answer(std::span<const int> request) const {
  if (request[0] < 0) return tracers_->concentrations(request[1]);
  return cells_.sample(static_cast<SampleProperty::Property>(request[0]), request[1], request.subspan(2));
}

std::optional<std::pair<SampleProperty::Property, int>> source_of(CellField field, const Features& features) {
  using enum SampleProperty::Property;
  if (field == CellField::temperature && features.thermal) return {{unknown, features.energy_component()}};
  if (field == CellField::polymer && features.polymer) return {{unknown, features.polymer_component()}};
  if (field > CellField::pore_volume) return std::nullopt;
  // clang-format off
  const std::array<std::pair<SampleProperty::Property, int>, static_cast<int>(CellField::pore_volume) + 1> sources = {{
      {pressure, features.reference_phase()}, {pressure, water}, {pressure, gas},
      {saturation, water}, {saturation, oil}, {saturation, gas}, {dissolved_gas, 0}, {vaporised_oil, 0},
      {relative_permeability, water}, {relative_permeability, oil}, {relative_permeability, gas},
      {density, water}, {density, oil}, {density, gas}, {viscosity, water}, {viscosity, oil}, {viscosity, gas},
      {shrinkage, water}, {shrinkage, oil}, {shrinkage, gas}, {pore_volume, 0}}};
  // clang-format on
  return sources[static_cast<int>(field)];
}

std::vector<double> Simulator::cell_values(CellField field, std::span<const int> cells) const {
  if (const auto source = source_of(field, cells_.features())) {
    std::vector<int> request = {source->first, source->second};
    request.insert(request.end(), cells.begin(), cells.end());
    return ask(std::move(request));
  }
  std::vector<double> values(
      cells.empty() ? model_.grid.cell_count() : cells.size(),
      model_.composition && field == CellField::temperature ? model_.composition->temperature : 0);
  for (std::size_t k = 0; field == CellField::temperature && model_.storage && k < values.size(); ++k)
    values[k] = model_.initial.temperature[cells.empty() ? k : cells[k]];
  return values;
}

std::vector<double> Simulator::balance_errors() const {
  const Sums now = sums_.field();
  std::vector<double> errors;
  for (int c = 0; c < cells_.features().components(); ++c) {
    const double supplied = initial_sums_[amount_sums + c] + balance_.gained[c];
    errors.push_back(
        supplied > 1e-9 * now.pore_volume() ? (now[amount_sums + c] + balance_.lost[c]) / supplied - 1 : 0);
  }
  return errors;
}

}  // namespace fluvia::reservoir
