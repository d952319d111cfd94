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
  const bool exact = accuracy == Accuracy::exact;
  options.steps.extrapolate = false;
  options.newton = {.max_iterations = 40,
                    .cell_tolerance = exact ? 1e-8 : 1e-4,
                    .relaxed_share = 0,
                    .balance_tolerance = exact ? 1e-11 : 1e-8,
                    .linear_reduction = exact ? 1e-4 : 1e-3,
                    .extra_iterations = exact ? 1 : 0};
  options.steps.target_iterations = exact ? 12 : 10;
  return options;
}

}  // namespace

Experiment::Experiment(const Model& model, const Plan& plan, const std::vector<std::string>& allow,
                       run::Settings& settings, Accuracy accuracy)
    : space_(model, plan.parameters,
             {.allow = allow, .grid_changes = settings.text("grid.changes"), .checksums = is_changed(model)}),
      files_(space_.original().files),
      notes_(space_.original().notes),
      objective_(plan.objective(space_.original().model, files_, notes_)),
      method_(simulator_options(settings, defaults_for(accuracy))),
      linear_reduction_(settings.number(
          "adjoint.reduction", std::array{1e-4, 1e-6, 1e-10}[static_cast<int>(accuracy)], 1e-14, 0.1)),
      memory_budget_(static_cast<std::size_t>(1e6 * settings.number("adjoint.memory_mb", 4000, 0, 1e9))) {
  if (!objective_.evaluate) throw InputError("the objective needs a function");
  method_.properties = model.properties;
  method_.properties.insert(method_.properties.end(), plan.properties.begin(), plan.properties.end());
  watched_vectors(space_.original().model, objective_.vectors);
}

device::Demand Experiment::demand() const {
  device::Demand demand = demand_of(space_.original().model);
  demand.bytes += demand.bytes / 2;  // The transposed solver.
  return demand;
}

SimulatorOptions Experiment::method_for(const Variant& variant) const {
  SimulatorOptions method = method_;
  method.coefficients = variant.coefficients;
  // Given times end the steps, unless one fails.
  if (!times_.empty())
    method.steps = {.first = unlimited,
                    .longest = unlimited,
                    .prescribed = true,
                    .target_iterations = unlimited,
                    .extrapolate = method.steps.extrapolate};
  return method;
}

double Experiment::evaluate(const Place& place, std::span<const double> values, std::span<double> gradient) {
  if (!gradient.empty() && gradient.size() != values.size())
    throw InputError("the gradient needs a place for each value");
  const auto timer = place.phases("input");
  const Variant variant = space_.variant(values);
  const InputSlopes input_slopes = gradient.empty() ? InputSlopes() : space_.slopes(values);
  const Case& model = variant.model;

  const auto setup_timer = place.phases("setup");
  run::StateSet state;
  Simulator simulator(place.device, model, method_for(variant), state, place.phases);
  Observer observer(model, objective_.vectors, simulator);
  Trajectory trajectory(state, memory_budget_, place.scratch);
  const auto run_timer = place.phases("other");
  const double forward_share = gradient.empty() ? 1 : 0.5;
  for (;;) {
    if (!gradient.empty()) trajectory.record();
    if (simulator.finished()) break;
    const auto next = std::ranges::upper_bound(times_, simulator.time());
    simulator.step(next == times_.end() ? unlimited : *next);
    observer.record();
    place.progress(forward_share * simulator.time() / model.schedule.end());
  }
  if (times_.empty()) {
    for (const StepRecord& step : observer.steps()) times_.push_back(step.results.time);
  }
  counts_["time_steps"] += std::ssize(observer.steps());
  counts_["newton_iterations"] += simulator.newton().iterations();
  counts_["linear_iterations"] += simulator.newton().linear_iterations();

  response_ = observer.response();
  Curves slopes = response_.curves;
  for (auto& curve : slopes) std::ranges::fill(curve.second, 0);
  const double value = objective_.evaluate(response_, slopes);
  if (gradient.empty()) return value;

  BackwardSweep sweep(model, simulator, trajectory, observer, input_slopes.inputs(), linear_reduction_,
                      place.phases);
  const auto after_step = [&](int left) {
    place.progress(1 - 0.5 * left / static_cast<double>(response_.days.size()));
  };
  input_slopes.pull_back(sweep.run(slopes, after_step), gradient);
  counts_["adjoint_iterations"] += sweep.linear_iterations();
  counts_["spilled_bytes"] += static_cast<long long>(trajectory.spilled_bytes());
  if (!std::ranges::all_of(gradient, [](double slope) { return std::isfinite(slope); }))
    throw Error("the gradient is not finite");
  return value;
}

}  // namespace fluvia::reservoir
