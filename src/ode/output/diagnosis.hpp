#pragma once

#include <span>
#include <string>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Tells how a run with these swept values has failed, and names the variable and the term at fault. `finals`
/// are its values in each `FinalColumn`, if those are known.
std::string describe_failure(const Case& problem, std::span<const double> swept, Status status, double time,
                             std::span<const double> finals);

}  // namespace fluvia::ode
