#pragma once

#include "expr/scope.hpp"
#include "formats/toml_case.hpp"
#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Fills `result.model` from the case file's model, parameters, initial values, sweep, drivers, doses,
/// clamps, noise and events. It needs `result.start` and `result.inference`. Returns the model's names.
expr::Scope read_model(const formats::TomlValue& root, Case& result);

}  // namespace fluvia::ode
