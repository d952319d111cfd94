#pragma once

#include <span>
#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// How many numbers one run has in each array of a `Batch`.
struct RunWidths {
  std::size_t swept = 0;
  std::size_t finals = 0;
  std::size_t series = 0;
  std::size_t summaries = 0;

  RunWidths() = default;
  explicit RunWidths(const Case& problem)
      : swept(problem.model.sweep.width()),
        finals(FinalColumn::events + 2 * problem.model.events.size() + problem.model.states.size()),
        series(series_width(problem, problem.outputs.save_times.size())),
        summaries(problem.outputs.summaries.windows() * problem.outputs.summaries.columns().size()) {}

  /// Under ABC, a run keeps only its distance from the data.
  static std::size_t series_width(const Case& problem, std::size_t times) {
    return problem.inference.kind == Inference::Kind::abc ? 1 : times * problem.outputs.saved.size();
  }

  std::size_t total() const { return swept + finals + series + summaries; }
};

/// The results of consecutive runs, laid out as in `Batch`. A run's samples and windows beyond its own
/// counts are undefined.
struct Chunk {
  RunWidths widths;
  long long first_run = 0;
  int runs = 0;
  int stiff_runs = 0;  ///< How many the stiff method of `auto` took.
  std::vector<double> finals;
  std::vector<double> series;
  std::vector<double> summaries;

  /// Each run's value in a `FinalColumn`.
  std::span<const double> final_column(int column) const { return part(finals, column, runs); }
  double final(int run, int column) const { return final_column(column)[run]; }
  Status status(int run) const {
    return static_cast<Status>(static_cast<int>(final(run, FinalColumn::status)));
  }
  std::span<const double> series_of(int run) const { return part(series, run, widths.series); }
  std::span<const double> summaries_of(int run) const { return part(summaries, run, widths.summaries); }

 private:
  static std::span<const double> part(const std::vector<double>& values, int index, std::size_t length) {
    return {values.data() + index * length, length};
  }
};

}  // namespace fluvia::ode
