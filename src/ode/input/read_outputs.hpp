#pragma once

#include "expr/scope.hpp"
#include "formats/toml_case.hpp"
#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Reads `[output]` and `[summaries]`, for samples from `first` to `end`.
Outputs read_outputs(const formats::TomlValue& root, const Dynamics& model, expr::Scope& scope, double first,
                     double end);

const std::string& statistic_name(Statistic statistic);

/// Drops the samples after `end`.
void cut_outputs(Outputs& outputs, double end);

/// `start + count * interval`, as the decimal number that a person would expect.
double grid_time(double start, double interval, long long count);

/// Turns summaries of the dense output into those of so many samples a window. A resumed batch needs that, if
/// its first runs were summarised so.
void sample_windows(Summaries& summaries, int samples);

}  // namespace fluvia::ode
