#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "run/report/content.hpp"

namespace fluvia::run::report {

inline constexpr std::size_t most_compared_runs = 10;

/// The last parts of the paths, as many as tell the folders apart.
std::vector<std::string> names_of_runs(const std::vector<std::filesystem::path>& folders);

/// The charts of all runs, with those of one title and unit merged. Dated curves line up by their dates.
std::vector<Chart> compared_charts(const std::vector<Run>& runs, const std::vector<std::string>& names);

}  // namespace fluvia::run::report
