#pragma once

#include <optional>
#include <vector>

#include "run/report/content.hpp"

namespace fluvia::run::report {

/// The summary, and the effort of each time step.
std::vector<Chart> reservoir_charts(const Run& run);
/// For `fluvia gradient` and `fluvia optimize`: the objective, and the curves with what they are matched to.
std::vector<Chart> study_charts(const Run& run);
/// For `fluvia ensemble`: the median of each vector in each branch, in a band from P10 to P90.
std::vector<Chart> percentile_charts(const Run& run);

/// The day on which a run began whose first report is on `first_report`. It is later than 0 after a RESTART.
double first_day(const Run& run, double first_report);
/// The run's start, unless dates would say less than days do: for a run of hours, or of many millennia.
std::optional<double> start_for_dates(const Run& run, double last_day);

}  // namespace fluvia::run::report
