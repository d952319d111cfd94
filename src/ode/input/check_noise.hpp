#pragma once

#include "formats/toml_case.hpp"
#include "ode/input/case.hpp"

namespace fluvia::ode {

/// White noise has no value of its own, so it can only be a factor of a term in a rate. This refuses any
/// other use.
void check_noise(const formats::TomlValue& section, const Case& problem);

}  // namespace fluvia::ode
