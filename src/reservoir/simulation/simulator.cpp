#include "reservoir/simulation/simulator.hpp"

#include <fmt/core.h>

#include <cmath>

#include "fluvia/error.hpp"
#include "reservoir/simulation/migrations.hpp"

namespace fluvia::reservoir {

/// A step's error is held against what has flowed and will flow, up to the next report or for this share of
/// the run.
constexpr double foresight = 0.3;

/// A run that converges only with tiny steps would never end.
constexpr int most_crawling_cuts = 200;

Simulator::Simulator(device::Device& device, const Case& model, const SimulatorOptions& options,
                     run::StateSet& state, run::PhaseTimes& phases, const comm::Communicator& ranks)
    : model_(model),
      state_(state),
      phases_(phases),
      in_force_(model.schedule.first_state),
      graph_(model, options.properties, options.coefficients),
      cells_(device, ranks, model, graph_, state),
      sums_(model, cells_),
      wells_(model, cells_, state),
      field_(model, cells_, wells_.closures(), state),
      equations_(model, cells_, wells_, state, phases),
      newton_(model, cells_, equations_, &wells_.border(), options.newton, state, phases),
      control_(options.steps, state),
      error_(cells_, equations_, balance_, options.steps.tolerance, state),
      ranges_(model, cells_, state),
      tracers_(model.tracers.empty() ? nullptr : std::make_unique<Tracers>(model, cells_, equations_, state)),
      region_flows_(model.reporting.region_pairs.empty()
                        ? nullptr
                        : std::make_unique<RegionFlows>(model, cells_, equations_, state)),
      snapshot_(device, state),
      aquifer_rates_(model.numerical_aquifers.size()) {
  wells_.set_network_tolerance(options.network_tolerance);
  const StoredLayout& stored = wells_.stored_layout();
  state.relocate("step_well_flows", stored.sources({.per_well = cells_.features().components()}));
  state.relocate("step_well_strains", stored.sources({.per_well = 1, .per_group = 1}));
  state.add_later("has_own_phase_names", has_own_phase_names_, 0);
  state.add("time", time_);
  state.add("period", current_step_);
  state.add("reports", reports_);
  state.add("time_steps", steps_);
  state.add("step_cuts", cuts_);
  state.add_later("steps_retaken", retaken_, 0LL);
  state.add("crawling_cuts", crawling_cuts_);
  balance_.gained = balance_.lost = std::vector<double>(cells_.features().components());
  state.add("amounts_gained", balance_.gained);
  state.add("amounts_lost", balance_.lost);
  cells_.remember();
  equations_.start();
  sums_.update();
  initial_sums_ = sums_.field();
  initial_field_ = sums_.describe(initial_sums_);
  for (int r = 0; r < sums_.region_count(); ++r) initial_regions_.push_back(sums_.describe(sums_.region(r)));
  if (const auto past = model.initial.group_totals.find("FIELD"); past != model.initial.group_totals.end())
    oil_produced_before_ = past->second.produced[oil] - past->second.injected[oil];
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a)
    initial_aquifer_water_.push_back(sums_.aquifer(a).result().free[model_.brine()]);
}

void Simulator::take_up_state(std::span<const LateCommands> journal) {
  if (std::exchange(has_own_phase_names_, 1) == 0) rename_stored_brine(model_, wells_.layout(), state_);
  // Each well has a row in the pressure matrix, so other wells need another multigrid.
  if (wells_.stored_layout().take_up()) newton_.linear_solver().history().setup_values.clear();
  if (steps_ > 0) {
    in_force_ = field_.replay(journal, current_step_, time_);
    wells_.take_up(in_force_);
  }
  field_.resume(journal);
  cells_.flash();
  cells_.limit_transfer(in_force_->transfer, 0);
  sums_.update();
}

const FieldState& Simulator::upcoming() {
  field_.begin_report_step(reports_, time_);
  return *field_.state();
}

void Simulator::apply(const std::vector<DatedCommand>& commands) {
  upcoming();
  field_.apply(commands, time_);
}

void Simulator::begin_step() {
  const auto timer = phases_("wells");
  const std::shared_ptr<const FieldState> filled = field_.quantities().fill_targets(upcoming());
  in_force_ = filled ? filled : field_.state();
  if (at_report_time() || steps_ == 0) {
    current_step_ = reports_;
    control_.begin_report_step(in_force_->tuning);
  }
  equations_.scale_faces(*in_force_);
  if (wells_.begin_step(field_.state(), in_force_, time_, {cells_, sums_.field()})) error_.interrupt();
  control_.begin_step(report_time(), in_force_->tuning, error_.is_interrupted());
  // Targets that quantities give jump between steps, which is no error of the next.
  if (error_.is_interrupted() || filled) error_.restart(wells_.survey_start());
}

void Simulator::set_step_length(double step) {
  cells_.limit_transfer(in_force_->transfer, step);
  equations_.begin_step(in_force_, time_, step);
}

// The first steps are short, so that their matrices are all but diagonal. A multigrid made for those would
// serve the later ones badly.
void Simulator::set_up_for_ordinary_steps() {
  if (!newton_.linear_solver().has_pressure_stage()) return;
  set_step_length(std::min(report_time() - time_, 86400.0));
  equations_.linearize(0);
  newton_.prepare_linear_solver();
  snapshot_.restore();
  cells_.flash();
}

NewtonResult Simulator::attempt(double step, double extrapolation) {
  set_step_length(step);
  const std::vector<double> surplus = surpluses();
  const auto check_books = [&](const Imbalance& imbalance) {
    Balance after = balance_;
    wells_.book(step, after);
    BookEntry entry;
    for (int c = 0; c < std::ssize(surplus); ++c) {
      const double allowed = newton_.options().flow_tolerance * after.turnover(c, cells_.features().fluids());
      if (allowed == 0) continue;
      const double share =
          allowed * step / (time_ - model_.schedule.begin + step) + 1e-12 * cells_.typical_pore_volume();
      const double use = std::abs(imbalance.total[c]) / share;
      entry.use = std::max(entry.use, use);
      // Errors of both signs cancel.
      if (std::abs(surplus[c] + imbalance.total[c]) <= 0.8 * allowed) continue;
      // A step may always add a trifle, so that one that is far too short can end.
      constexpr double trifle = 0.02;
      entry.excess = std::max(entry.excess, use / trifle);
    }
    return entry;
  };
  NewtonResult result = newton_.solve(in_force_->tuning, extrapolation, check_books);
  const auto timer = phases_("wells");
  idle_ = result.converged ? wells_.find_idle_wells() : WellOperator::Idle();
  if (idle_.well >= 0) result = {false, result.iterations, "Newton's method does not converge"};
  return result;
}

void Simulator::step(double latest, bool with_potentials) {
  begin_step();
  const Tuning& tuning = in_force_->tuning;
  // A stop that falls on a report time, but for round-off, is that report time.
  const double end = latest < report_time() * (1 - 1e-13) ? latest : report_time();
  snapshot_.take();
  if (steps_ == 0) set_up_for_ordinary_steps();
  for (;; snapshot_.restore(), cells_.flash()) {
    const double step =
        control_.propose(end - time_, std::min(wells_.next_test(), field_.next_event()) - time_, tuning);
    const double extrapolation = control_.extrapolation(step);
    const NewtonResult result = attempt(step, extrapolation);
    // A guess beyond a well's pressure limit may stop the well, which would then be closed for good.
    const bool stalled = wells_.any_stalled();
    if (extrapolation > 0 && stalled) {
      control_.forget_trend();
      continue;
    }
    if (!result.converged) {
      ++cuts_;
      if (control_.reject(step, tuning) && ++crawling_cuts_ <= most_crawling_cuts) continue;
      throw Error(fmt::format("after {:.8g} days, {} even with a step of {:.2g} s{}", time_ / 86400,
                              result.failure, step, describe_failure(result)));
    }
    const double horizon = std::max(report_time() - time_ - step, foresight * model_.schedule.end());
    StepVerdict verdict = error_.judge(step, horizon, wells_.survey());
    verdict.well_dies = idle_.dying;
    if (control_.retakes(step, verdict)) {
      ++retaken_;
      continue;
    }
    control_.accept(step, result.iterations, verdict, tuning);
    error_.accept();
    if (stalled) control_.forget_trend();
    if (step > 1e-6 * (report_time() - time_)) crawling_cuts_ = 0;
    time_ = step == end - time_ ? end : time_ + step;
    if (time_ == report_time()) ++reports_;
    end_step(step, (with_potentials && time_ == end) || field_.quantities().needs_potentials());
    if (field_.watches()) field_.end_step(results());
    return;
  }
}

std::string Simulator::describe_failure(const NewtonResult& result) {
  if (const int well = idle_.well >= 0 ? idle_.well : wells_.unsolved_well(); well >= 0) {
    return fmt::format(
        ": well {} has no solution, with its bottom hole {}. Check its limits, and that the fluid tables and "
        "any VFP table reach its pressures and rates",
        model_.schedule.well_names[well], ranges_.describe_pressure(wells_.reports()[well].pressure));
  }
  const std::vector<double> errors = equations_.cell_errors();
  const std::vector<double> pressures = cells_.sample(SampleProperty::unknown);
  if (!cells_.ranks().root()) return "";
  const int cell = static_cast<int>(std::ranges::max_element(errors) - errors.begin());
  return fmt::format(
      ": the largest error is in {}, {}. Check that cell's pore volume, faces and tables, and the wells "
      "and sources near it{}",
      name_of_cell(model_, cell), ranges_.describe_pressure(pressures[cell]),
      result.iterations == newton_.options().max_iterations ? "; or raise newton.max_iterations" : "");
}

std::vector<std::string> Simulator::take_events() {
  std::vector<std::string> events = wells_.take_events();
  for (std::string& event : field_.take_events()) events.push_back(std::move(event));
  for (std::string& event : std::exchange(events_, {})) events.push_back(std::move(event));
  return events;
}

void Simulator::end_step(double step, bool with_potentials) {
  const auto timer = phases_("update");
  ++steps_;
  last_step_ = step;

  cells_.remember();
  const auto aquifer_water = [&](int a) { return sums_.aquifer(a).result().free[model_.brine()]; };
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a) aquifer_rates_[a] = aquifer_water(a);
  cells_.limit_transfer(in_force_->transfer, 0);
  sums_.update();
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a)
    aquifer_rates_[a] = (aquifer_rates_[a] - aquifer_water(a)) / step;
  const auto wells_timer = phases_("wells");
  wells_.book(step, balance_);
  const bool closed = wells_.end_step(time_, step, {cells_, sums_.field()}, with_potentials,
                                      [&](std::vector<WellResult>& wells) {
                                        if (!tracers_) return;
                                        const auto tracers_timer = phases_("tracers");
                                        tracers_->advance(step, wells);
                                      });
  if (closed) error_.interrupt();
  if (region_flows_) region_flows_->end_step(step);
  equations_.end_step(balance_);
  for (std::string& note : ranges_.check(error_.cell_change())) events_.push_back(std::move(note));
}

Readings Simulator::initial_results() const {
  return {.initial_field = initial_field_,
          .oil_produced_before = oil_produced_before_,
          .initial_regions = initial_regions_};
}

Readings Simulator::results() {
  Readings results = initial_results();
  results.step = reports_;
  results.current_step = current_step_;
  results.time = time_;
  results.in_force = in_force_;
  wells_.report(results);
  results.field = sums_.describe(sums_.field());
  for (int r = 0; r < sums_.region_count(); ++r) results.regions.push_back(sums_.describe(sums_.region(r)));
  for (const auto& [name, sums] : sums_.other_sets()) {
    for (const Sums& region : sums) results.other_regions[name].push_back(sums_.describe(region));
  }
  if (region_flows_) results.region_flows = region_flows_->results();
  results.quantities = field_.quantities().values();
  results.analytic_aquifers = equations_.aquifer_results();
  for (int a = 0; a < std::ssize(aquifer_rates_); ++a) {
    const RegionResult aquifer = sums_.aquifer(a).result();
    results.numerical_aquifers.push_back({model_.numerical_aquifers[a].id, aquifer_rates_[a],
                                          initial_aquifer_water_[a] - aquifer.free[model_.brine()],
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
  for (int slot = 0; slot < features.module_count; ++slot) {
    if (field == field_of_module(slot)) return {{unknown, features.module_component(slot)}};
  }
  if (field >= field_of_module_property(0))
    return {{module_property, static_cast<int>(field) - static_cast<int>(field_of_module_property(0))}};
  if (field == CellField::peak_oil) return {{peak_saturation, oil}};
  if (field == CellField::peak_gas) return {{peak_saturation, gas}};
  if (field == CellField::dissolved_gas_limit) return {{dissolved_gas_limit, 0}};
  if (field > CellField::pore_volume) return std::nullopt;
  // clang-format off
  const std::array<std::pair<SampleProperty::Property, int>, static_cast<int>(CellField::pore_volume) + 1> sources = {{
      {pressure, features.has(oil) ? oil : gas}, {pressure, water}, {pressure, gas},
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

std::vector<double> Simulator::surpluses() const {
  const Sums now = sums_.field();
  std::vector<double> surplus;
  for (int c = 0; c < cells_.features().components(); ++c)
    surplus.push_back(now[amount_sums + c] - initial_sums_[amount_sums + c] + balance_.lost[c] -
                      balance_.gained[c]);
  if (cells_.features().wears_walls)
    surplus[cells_.features().energy_component() - 1] = 0;  // It is not conserved.
  return surplus;
}

std::vector<double> Simulator::balance_errors() const {
  std::vector<double> errors = surpluses();
  const double negligible = 1e-9 * initial_sums_.pore_volume();
  for (int c = 0; c < std::ssize(errors); ++c) {
    const double turnover = balance_.turnover(c, cells_.features().fluids());
    const double scale = turnover > negligible ? turnover : initial_sums_[amount_sums + c];
    errors[c] = scale > negligible ? errors[c] / scale : 0;
  }
  return errors;
}

}  // namespace fluvia::reservoir
