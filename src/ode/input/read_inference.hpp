#pragma once

#include "expr/scope.hpp"
#include "formats/toml_case.hpp"
#include "ode/input/case.hpp"

namespace fluvia::ode {

/// The one of `[fit]`, `[abc]` and `[sobol]` that a case has, or an absent value.
formats::TomlValue inference_section(const formats::TomlValue& root);

/// Reads that section, but for its data, which need the model.
Inference read_inference(const formats::TomlValue& section);

/// Reads the data of a fit or of ABC into `result.inference`, and saves the names that they measure. Their
/// times must lie from the start to `end`.
void read_data(const formats::TomlValue& section, expr::Scope& scope, double end, Case& result);

}  // namespace fluvia::ode
