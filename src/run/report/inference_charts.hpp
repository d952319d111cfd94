#pragma once

#include "run/report/content.hpp"

namespace fluvia::run::report {

/// The charts of an ODE's fit, posterior, Sobol indices or ensemble; none if the run has no such results. Of
/// a sweep they show the first run.
std::vector<Chart> read_inference_charts(const Run& run);

}  // namespace fluvia::run::report
