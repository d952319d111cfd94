#pragma once

#include <span>
#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// How many numbers one run has in each array of a `Batch`.
struct RunWidths {
  std::size_t swept;
  std::size_t finals;
  std::size_t series;
  std::size_t summaries;

  explicit RunWidths(const Case& problem)
      : swept(problem.model.sweep.width()),
        finals(FinalColumn::events + 2 * problem.model.events.size() + problem.model.states.size()),
        series(problem.outputs.save_times.size() * problem.outputs.saved.size()),
        summaries(problem.outputs.summaries.windows() * problem.outputs.summaries.columns().size()) {}

  std::size_t total() const { return swept + finals + series + summaries; }
};

/// The results of consecutive runs, laid out as in `Batch`. A run's samples and windows beyond its own
/// counts are undefined.
struct Chunk {
  RunWidths widths;
  long long first_run = 0;
  int runs = 0;
  int stiff_runs = 0;  ///< How many the stiff method of `auto` took.
  std::vector<double> swept;
  std::vector<double> finals;
  std::vector<double> series;
  std::vector<double> summaries;

  std::span<const double> swept_of(int run) const { return row(swept, run, widths.swept); }
  std::span<const double> finals_of(int run) const { return row(finals, run, widths.finals); }
  std::span<const double> series_of(int run) const { return row(series, run, widths.series); }
  std::span<const double> summaries_of(int run) const { return row(summaries, run, widths.summaries); }
  Status status(int run) const {
    return static_cast<Status>(static_cast<int>(finals_of(run)[FinalColumn::status]));
  }

 private:
  static std::span<const double> row(const std::vector<double>& values, int run, std::size_t width) {
    return {values.data() + run * width, width};
  }
};

}  // namespace fluvia::ode
