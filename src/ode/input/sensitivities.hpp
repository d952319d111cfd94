#pragma once

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Appends the derivatives by each of `model.nudges` to a case's states, resets, tolerances and saved names,
/// and takes the nudges out of its formulas. Faults are blamed on `where`.
void add_sensitivities(Case& problem, const Location& where);

}  // namespace fluvia::ode
