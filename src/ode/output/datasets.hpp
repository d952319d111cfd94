#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "ode/scheme/chunk.hpp"

namespace fluvia::ode {

/// An array of results with a value, or a row of values, for each run. What a run lacks is NaN.
struct Dataset {
  enum class Kind { exact, real, count };  ///< A `real` has the precision of the run.

  std::string name;  ///< Such as "final/x".
  Kind kind = Kind::real;
  std::optional<std::size_t> columns;
  /// Puts a chunk's part into an empty array.
  std::function<void(const Chunk&, std::vector<double>&)> fill;
};

/// They refer to `problem`.
std::vector<Dataset> datasets_of(const Case& problem);

/// The times of the datasets' columns: "series/t" and "summaries/edges", where the case has those.
std::vector<std::pair<std::string, std::vector<double>>> time_axes_of(const Case& problem);

}  // namespace fluvia::ode
