#include "reservoir/study/experiment.hpp"

#include <algorithm>
#include <cmath>

#include "reservoir/adjoint/backward_sweep.hpp"
#include "reservoir/adjoint/watched_vectors.hpp"
#include "reservoir/deck/model_keywords.hpp"
#include "reservoir/simulation/settings.hpp"
#include "reservoir/state/demand.hpp"

namespace fluvia::reservoir {

namespace {

SimulatorOptions defaults_for(Accuracy accuracy) {
  SimulatorOptions options;
  if (accuracy == Accuracy::usual) return options;
  options.steps.extrapolate = false;
  options.steps.target_iterations = 10;
  options.network_tolerance = 1;
  options.newton = {.max_iterations = 40,
                    .cell_tolerance = 1e-4,
                    .relaxed_share = 0,
                    .balance_tolerance = 1e-8,
                    .linear_reduction = 1e-3};
  if (accuracy == Accuracy::smooth) return options;
  options.steps.target_iterations = 12;
  options.network_tolerance = 1e-3;
  options.newton.cell_tolerance = 1e-8;
  options.newton.balance_tolerance = 1e-11;
  options.newton.linear_reduction = 1e-4;
  options.newton.extra_iterations = 1;
  return options;
}

}  // namespace

Experiment::Experiment(const Model& model, const Plan& plan, const std::vector<std::string>& allow,
                       run::Settings& settings, Accuracy accuracy)
    : read_goal_(plan.goal),
      method_(simulator_options(settings, defaults_for(accuracy))),
      plain_method_(simulator_options(settings)),
      linear_reduction_(settings.number(
          "adjoint.reduction", std::array{1e-4, 1e-6, 1e-10}[static_cast<int>(accuracy)], 1e-14, 0.1)),
      memory_budget_(static_cast<std::size_t>(1e6 * settings.number("adjoint.memory_mb", 4000, 0, 1e9))) {
  const ReadOptions options{
      .allow = allow, .grid_changes = settings.text("grid.changes"), .checksums = is_changed(model)};
  deck::Deck parsed = keywords_of(model, options);
  if (plan.ensemble && !plan.ensemble->realisations.empty())
    parsed_ = std::make_shared<const deck::Deck>(parsed);
  space_ = std::make_shared<const ParameterSpace>(std::move(parsed), plan.parameters, options);
  files_ = space_->original().files;
  notes_ = space_->original().notes;
  method_.properties = model.properties;
  method_.properties.insert(method_.properties.end(), plan.properties.begin(), plan.properties.end());
  plain_method_.properties = method_.properties;
  if (!plan.goal) return;
  goal_ = plan.goal(space_->original().model, files_, notes_);
  if (!goal_.objective.evaluate) throw InputError("the objective needs a function");
  watched_vectors(space_->original().model, goal_.objective.vectors);
  watched_maps(space_->original().model, goal_.objective.vectors);
}

device::Demand Experiment::demand() const {
  device::Demand demand = demand_of(space_->original().model);
  demand.bytes += demand.bytes / 2;  // The transposed solver.
  return demand;
}

Experiment Experiment::for_member(const EnsemblePlan& plan, int member) const {
  Experiment own = *this;
  own.counts_.clear();
  if (!parsed_) return own;
  std::vector<Parameters> parameters;
  for (const ParameterSpace::Member& known : space_->members()) parameters.push_back(known.given);
  own.space_ = std::make_shared<const ParameterSpace>(with_realisation(*parsed_, plan, member), parameters,
                                                      space_->options());
  // A map names its cells by their numbers among the active ones.
  const Case& model = own.space_->original().model;
  if (read_goal_ && model.grid.cartesian_index != space_->original().model.grid.cartesian_index)
    own.goal_ = read_goal_(model, own.files_, own.notes_);
  return own;
}

void Experiment::match(std::vector<double> observed) {
  goal_.objective = goal_.mismatch->to(std::move(observed));
  end_ = goal_.mismatch->last_day() * units::day * (1 - 1e-12);
}

void Experiment::run_plainly() {
  method_ = plain_method_;
  times_.clear();
}

double Experiment::evaluate(const Place& place, std::span<const double> values, std::span<double> gradient) {
  const bool differentiates = !gradient.empty();
  if (differentiates && gradient.size() != values.size())
    throw InputError("the gradient needs a place for each value");
  const auto timer = place.phases("input");
  const Variant variant = space_->variant(values);
  InputSlopes input_slopes = differentiates ? space_->slopes(values, {}, holds_priors_) : InputSlopes();
  const Case& model = variant.model;

  const auto setup_timer = place.phases("setup");
  // Given times end the steps, unless one fails.
  SimulatorOptions method = times_.empty() ? method_ : with_prescribed_steps(method_);
  method.coefficients = variant.coefficients;
  run::StateSet state;
  Simulator simulator(place.device, model, method, state, place.phases, place.ranks);
  if (differentiates) simulator.wells().keep_tapes();
  Observer observer(model, goal_.objective.vectors, simulator);
  Trajectory trajectory(model, method, simulator, state, memory_budget_);

  const auto run_timer = place.phases("other");
  const double forward_share = differentiates ? 0.5 : 1;
  std::vector<double> times;
  if (differentiates) trajectory.record();
  while (!simulator.finished() && (times.empty() || simulator.time() < end_)) {
    const auto next = std::ranges::upper_bound(times_, simulator.time());
    simulator.step(next == times_.end() ? observer.next_time() : std::min(*next, observer.next_time()));
    times.push_back(simulator.time());
    if (differentiates) {
      observer.record_for_adjoint();
      trajectory.record();
    } else {
      observer.record();
    }
    place.progress(forward_share * simulator.time() / model.schedule.end());
  }
  counts_["time_steps"] += std::ssize(times);
  counts_["newton_iterations"] += simulator.newton().iterations();
  counts_["linear_iterations"] += simulator.newton().linear_iterations();
  if (times_.empty()) times_ = times;

  response_ = observer.response();
  Curves slopes = response_.curves;
  for (auto& curve : slopes) std::ranges::fill(curve.second, 0);
  const double value = goal_.objective.evaluate(response_, slopes);
  if (!differentiates) return value;

  if (const auto& own_commands = simulator.field().own_commands(); !own_commands.empty()) {
    const auto reading_timer = place.phases("input");
    input_slopes = space_->slopes(values, own_commands, holds_priors_);
  }
  BackwardSweep sweep(model, simulator, trajectory, observer, input_slopes.inputs(), linear_reduction_,
                      place.phases);
  const auto after_step = [&](int left) {
    place.progress(1 - 0.5 * left / static_cast<double>(times.size()));
  };
  input_slopes.pull_back(sweep.run(slopes, after_step), gradient);
  counts_["adjoint_iterations"] += sweep.linear_iterations();
  counts_["recomputed_steps"] += trajectory.recomputed_steps();
  if (!std::ranges::all_of(gradient, [](double slope) { return std::isfinite(slope); }))
    throw Error("the gradient is not finite");
  return value;
}

}  // namespace fluvia::reservoir
