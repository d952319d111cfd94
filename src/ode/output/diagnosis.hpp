#pragma once

#include <span>
#include <string>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Names the variable and the term that made a run fail, from the last `state` that it reached. The text is
/// empty if there is nothing to tell.
std::string diagnose(const Case& problem, long long run, Status status, double time,
                     std::span<const double> state);

}  // namespace fluvia::ode
