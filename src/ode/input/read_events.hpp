#pragma once

#include "expr/scope.hpp"
#include "formats/equations.hpp"
#include "formats/toml_case.hpp"
#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Adds the events that come with a model, and then those of the case's `[[events]]`.
void read_events(const std::vector<formats::EventText>& own, const formats::TomlValue& entries,
                 expr::Scope& scope, Dynamics& model);

}  // namespace fluvia::ode
