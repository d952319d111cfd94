#pragma once

#include "ode/input/equation_lines.hpp"
#include "ode/input/sweep.hpp"

namespace fluvia::ode {

/// Moves the lines `dx = ...` that are rates from the definitions of a text to its rates. That depends on the
/// case, `root`, and on the names that its formulas have `used`.
void recognise_rates(formats::Equations& text, const formats::TomlValue& root, const Sweep& sweep,
                     const std::set<std::string>& used, std::vector<std::string>& notes);

}  // namespace fluvia::ode
