#include "reservoir/study/forecast.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cmath>

#include "reservoir/adjoint/watched_vectors.hpp"
#include "reservoir/simulation/held_state.hpp"

namespace fluvia::reservoir {

struct Forecast::History {
  HeldState state;
  std::vector<double> rows;
};

Forecast::Forecast(const Experiment& experiment, const EnsemblePlan& plan)
    : plan_(plan),
      method_(experiment.plain_method()),
      day_(plan.day.value_or(experiment.space().original().model.schedule.end() / units::day)),
      parts_(
          std::ranges::any_of(plan.branches, [](const Branch& branch) { return !branch.keywords.empty(); })) {
  const ParameterSpace& space = experiment.space();
  std::vector<std::string> unknown = plan.vectors;
  for (const Branch& branch : plan.branches) {
    const Case model = read_branch(space, space.draft(space.start()).deck, branch).model;
    if (!branch.keywords.empty() && model.schedule.end() <= day_ * units::day * (1 + 1e-12))
      throw InputError(branch.keywords.front().where,
                       fmt::format("the branch {} starts as the schedule ends; give it TSTEP or DATES, or "
                                   "give an earlier ensemble.day",
                                   branch.name));
    std::erase_if(unknown, [&](const std::string& label) {
      return !Summary(model, {request_of_label(model, label)}).vectors().empty();
    });
    const Summary summary = summary_of(model);
    for (const SummaryVector& vector : summary.vectors()) {
      if (column_of_.try_emplace(vector.label, columns_.size()).second) columns_.push_back(vector);
    }
    if (plan.vectors.empty() && notes_.empty()) notes_ = summary.notes();
  }
  if (!unknown.empty())
    throw InputError(plan.where,
                     fmt::format("ensemble.vectors has \"{}\", which no branch computes", unknown.front()));
}

LoadedDeck Forecast::read_branch(const ParameterSpace& space, deck::Deck parsed, const Branch& branch) const {
  return read_case(parts_ ? with_branch(std::move(parsed), branch, day_) : std::move(parsed),
                   space.options());
}

Summary Forecast::summary_of(const Case& model) const {
  if (plan_.vectors.empty()) return Summary(model);
  std::vector<SummaryRequest> requests{{.mnemonic = "TIME"}};
  for (const std::string& label : plan_.vectors) requests.push_back(request_of_label(model, label));
  return {model, requests};
}

std::vector<Forecast::Run> Forecast::run(const Experiment::Place& place, const ParameterSpace& space,
                                         std::span<const double> values) const {
  const Draft draft = space.draft(values);
  SimulatorOptions method = method_;
  method.coefficients = draft.coefficients;
  std::optional<History> history;
  std::vector<Run> runs;
  for (const Branch& branch : plan_.branches) {
    try {
      runs.push_back(run_branch(place, read_branch(space, draft.deck, branch).model, method, history));
    } catch (const Error& failure) {
      runs.push_back({.failure = failure.what()});
    }
  }
  return runs;
}

Forecast::Run Forecast::run_branch(const Experiment::Place& place, const Case& model,
                                   const SimulatorOptions& method, std::optional<History>& history) const {
  run::StateSet state;
  Simulator simulator(place.device, model, method, state, place.phases);
  const Summary summary = summary_of(model);
  // A well that another branch drills has no values here, and this branch's own have zeros before they exist.
  std::vector<double> blank(columns_.size(), NAN);
  for (const SummaryVector& vector : summary.vectors()) {
    if (column_of_.contains(vector.label)) blank[column_of_.at(vector.label)] = 0;
  }

  Run run;
  if (history) {
    if (!history->state.restore(state)) {
      history.reset();
      return run_branch(place, model, method, history);
    }
    simulator.take_up_state();
    run.rows = history->rows;
    for (std::size_t k = 0; k < run.rows.size(); ++k) {
      const double lacking = blank[k % blank.size()];
      if (std::isnan(lacking) || std::isnan(run.rows[k])) run.rows[k] = lacking;
    }
  }
  while (!simulator.finished()) {
    simulator.step(unlimited, summary.needs_potentials());
    ++run.time_steps;
    if (!simulator.at_report_time()) continue;
    const std::size_t first = run.rows.size();
    run.rows.insert(run.rows.end(), blank.begin(), blank.end());
    const std::vector<double> values = summary.values(simulator.results());
    for (std::size_t k = 0; k < values.size(); ++k) {
      if (const auto column = column_of_.find(summary.vectors()[k].label); column != column_of_.end())
        run.rows[first + column->second] = values[k];
    }
    const bool parts_here = std::abs(simulator.time() / units::day - day_) <= 1e-11 * day_;
    if (parts_here && plan_.branches.size() > 1) history.emplace(History{HeldState(state), run.rows});
  }
  return run;
}

}  // namespace fluvia::reservoir
