#include "ode/inference_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/interruption.hpp"
#include "ode/job.hpp"

namespace fluvia::ode {
namespace {

struct InferenceMethod {
  TableColumns (*tables)(const Case&);
  Findings (*infer)(Runner&);
};

InferenceMethod method_of(const Inference& inference) {
  switch (inference.kind) {
    case Inference::Kind::abc: return {abc_tables, abc};
    case Inference::Kind::sobol: return {sobol_tables, sobol};
    default: return {fit_tables, fit};
  }
}

/// How many runs are integrated side by side, for the choice of a device.
std::size_t breadth_of(const Inference& inference) {
  return std::max<long long>({inference.starts, inference.particles, inference.samples});
}

}  // namespace

InferenceRun::InferenceRun(run::Session& session, const CaseKeys& given, Case problem)
    : session_(session),
      problem_(std::move(problem)),
      columns_(method_of(problem_.inference).tables(problem_)) {
  if (session.options().until) throw InputError("--until has no meaning for an inference; change time.end");
  job_ = announce(session, given, problem_);
  job_.demand.items = breadth_of(problem_.inference);
  job_.results.clear();
  for (auto& [name, columns] : columns_) {
    job_.results.push_back(name);
    // A model's name may be that of another column.
    std::vector<std::string> distinct = {"run"};
    for (std::string column : columns) {
      while (std::ranges::count(distinct, column) > 0) column += "_";
      distinct.push_back(column);
    }
    columns = distinct;
  }
}

bool InferenceRun::start() {
  session_.allow_ranks();
  if (!session_.start(job_)) return false;
  run::StateSet& state = session_.state();
  state.add("runs", runs_);
  state.add("failed_runs", failed_runs_);
  state.add("integrations", integrations_);
  state.add("marks", marks_);
  session_.resume();
  session_.ranks().on_root([&] {
    for (const auto& [name, columns] : columns_) {
      const long long mark = marks_.empty() ? 0 : marks_.at(tables_.size());
      tables_.emplace(name, session_.destination().growing_table(name, columns, mark));
    }
  });
  runner_.emplace(session_.device(), session_.ranks(), problem_,
                  [this](double share, const std::string& text) {
                    const auto total = static_cast<double>(problem_.model.sweep.runs());
                    session_.show_progress(position().fraction + share / total,
                                           [&] { return total > 1 ? label() : text; });
                  });
  return true;
}

run::Position InferenceRun::position() const {
  const long long total = problem_.model.sweep.runs();
  return {.fraction = static_cast<double>(runs_) / static_cast<double>(total), .finished = runs_ == total};
}

std::string InferenceRun::label() const {
  return fmt::format("{} of {} runs", runs_, problem_.model.sweep.runs());
}

long long InferenceRun::step(double) {
  const auto stepping = session_.phases()("steps");
  Findings findings;
  try {
    const auto integrating = session_.phases()("integrate");
    runner_->choose_run(runs_);
    findings = method_of(problem_.inference).infer(*runner_);
  } catch (const Interrupted&) {
    runner_->take_steps();
    return 0;
  }
  session_.ranks().on_root([&] { write(findings); });
  integrations_ += runner_->integrations();
  if (!findings.failure.empty() && ++failed_runs_ == problem_.model.sweep.runs()) {
    flush();
    throw Error(findings.failure);
  }
  tell(findings);
  ++runs_;
  return runner_->take_steps();
}

void InferenceRun::write(const Findings& findings) {
  for (const auto& [name, rows] : findings.tables) {
    run::TableWriter& table = tables_.at(name);
    for (const ResultRow& row : rows) {
      table.integer(runs_);
      for (const auto& cell : row.cells) {
        if (const auto* const text = std::get_if<std::string>(&cell)) {
          table.text(*text);
        } else if (std::isfinite(std::get<double>(cell))) {
          table.number(std::get<double>(cell));
        } else {
          table.text("");
        }
      }
      table.end_row();
    }
  }
}

void InferenceRun::tell(const Findings& findings) {
  constexpr int most_notes = 20;
  std::vector<std::string> notes = findings.notes;
  if (!findings.failure.empty()) notes.push_back(findings.failure);
  for (const std::string& note : notes) {
    if (++notes_ <= most_notes)
      session_.note(problem_.model.sweep.runs() > 1 ? fmt::format("run {}: {}", runs_, note) : note);
  }
}

void InferenceRun::flush() {
  session_.ranks().on_root([&] {
    marks_.clear();
    for (auto& entry : tables_) marks_.push_back(entry.second.flush());
  });
}

void InferenceRun::end(bool) {
  session_.set_count("runs", runs_);
  session_.set_count("failed_runs", failed_runs_);
  session_.set_count("integrations", integrations_);
  session_.set_count("swept_names", std::ssize(own_swept_columns(problem_)));
}

std::map<std::string, double> InferenceRun::values() {
  return {{"runs", static_cast<double>(runs_)}, {"failed_runs", static_cast<double>(failed_runs_)}};
}

}  // namespace fluvia::ode
