#pragma once

#include <string>
#include <vector>

#include "ode/input/case.hpp"

namespace fluvia::ode {

const char* status_name(Status status);

/// A named number of a run's row of final results.
struct FinalEntry {
  enum class Kind { number, count, optional };

  std::string name;
  int column;
  Kind kind;
};

/// The names of the swept values among the final results, where a state's own name is taken.
std::vector<std::string> swept_columns(const Dynamics& model);
/// The states, then the time reached, the step counts and the events.
std::vector<FinalEntry> final_entries(const Dynamics& model);

/// The time at which a window of the summaries starts, or at which the last one ends.
double window_edge(const Summaries& summaries, int window);

}  // namespace fluvia::ode
