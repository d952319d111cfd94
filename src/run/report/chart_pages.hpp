#pragma once

#include <vector>

#include "run/report/blob.hpp"
#include "run/report/content.hpp"

namespace fluvia::run::report {

/// As many of the charts, their curves and their points as a page has room for.
Json describe_charts(std::vector<Chart> charts, Blob& blob);

}  // namespace fluvia::run::report
