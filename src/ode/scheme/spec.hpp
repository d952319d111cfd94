#pragma once

#include <string>

#include "ode/input/case.hpp"
#include "ode/scheme/function_writer.hpp"

namespace fluvia::ode {

/// The `Spec` of the kernel that integrates a case by `method`: its sizes, tables and equations. With
/// `hands_over`, the kernel gives up the runs that turn out stiff. A large model's formulas go on the `tape`.
std::string write_spec(const Case& problem, const Method& method, bool hands_over, Tape& tape);

}  // namespace fluvia::ode
