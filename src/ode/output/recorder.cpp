#include "ode/output/recorder.hpp"

#include <fmt/core.h>

#include <numeric>

#include "comm/partition.hpp"
#include "ode/output/diagnosis.hpp"

namespace fluvia::ode {

void Tally::join(run::StateSet& state) {
  state.add("end", end);
  state.add_later("window_samples", window_samples, 1000);
  state.add("runs", runs);
  state.add("failed_runs", failed_runs);
  state.add("stiff_runs", stiff_runs);
  state.add("rejected_steps", rejected_steps);
  state.add("first_failed_run", first_failed_run);
  state.add("first_failure", first_failure);
  state.add("first_failure_time", first_failure_time);
  state.add("first_failure_results", first_failure_results);
  state.mark_as_later();
  state.add("ensemble", ensemble);
  state.mark_as_later();
  state.add("marks", marks);
}

long long Tally::add(const Chunk& chunk) {
  const auto total = [&](int column) {
    const auto values = chunk.final_column(column);
    return static_cast<long long>(std::reduce(values.begin(), values.end()));
  };
  for (int run = 0; run < chunk.runs; ++run) {
    if (chunk.status(run) == Status::ok || failed_runs++ > 0) continue;
    first_failed_run = chunk.first_run + run;
    first_failure = static_cast<int>(chunk.status(run));
    first_failure_time = chunk.final(run, FinalColumn::time);
    for (int column = 0; column < static_cast<int>(chunk.widths.finals); ++column)
      first_failure_results.push_back(chunk.final(run, column));
  }
  runs += chunk.runs;
  stiff_runs += chunk.stiff_runs;
  rejected_steps += total(FinalColumn::rejected_steps);
  return total(FinalColumn::steps);
}

std::string Tally::describe_failures(const Case& problem) const {
  return fmt::format(
      "{} of {} runs failed. The first is run {}, with {}", failed_runs, runs, first_failed_run,
      describe_failure(problem, problem.model.sweep.values_of(first_failed_run),
                       static_cast<Status>(first_failure), first_failure_time, first_failure_results));
}

long long Recorder::take(Chunk& chunk, long long runs) {
  const long long first = tally_.runs;
  const auto start = [&](int rank) { return first + comm::run_start(runs, ranks_.size(), rank); };
  const std::vector<long long> stiff_runs = ranks_.each(chunk.stiff_runs);
  const RunWidths widths = chunk.widths;
  long long steps = 0;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    for (auto* values : {&chunk.finals, &chunk.series, &chunk.summaries}) ranks_.hand_in(*values, rank);
    chunk.widths = widths;
    chunk.first_run = start(rank);
    chunk.runs = static_cast<int>(start(rank + 1) - start(rank));
    chunk.stiff_runs = static_cast<int>(stiff_runs[rank]);
    if (!ranks_.root() || chunk.runs == 0) continue;
    steps += tally_.add(chunk);
    writer_.wait();
    std::swap(chunk, being_written_);
    writer_.start([this] {
      results_->write(being_written_);
      tally_.marks = results_->flush();
    });
  }
  tally_.runs = first + runs;
  return ranks_.each(steps)[0];
}

}  // namespace fluvia::ode
