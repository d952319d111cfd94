#pragma once

#include "run/report/content.hpp"

namespace fluvia::run::report {

/// Whether a file of a `cfd` run is one of the tables of its walls.
bool is_wall_table(const std::filesystem::path& file);

/// Lift and drag with their confidence intervals, and Cp, Cf and y+ along each wall.
std::vector<Chart> wall_charts(const Run& run);

}  // namespace fluvia::run::report
