#pragma once

#include "mhd/input/formulas.hpp"

// The parts of a case file, in the order in which they are read.

namespace fluvia::mhd {

/// The name and the spin, from [physics].
void choose_spacetime(const TomlValue& physics, Case& model);
/// The terms of the metric: built in, or from [metric].
void read_metric(const TomlValue& section, expr::Scope& scope, Case& model);
void read_grid(const TomlValue& section, expr::Scope& scope, Case& model);

/// Finds which axes end on a polar axis, and whether flow can cross it.
void find_poles(Case& model);

/// Binds t, the primitive variables and the scalars, unless [definitions] has taken their names.
void bind_state(const Case& model, expr::Scope& scope);
/// [sources], [boundaries] and the resistivity.
void read_forcing(const TomlValue& root, expr::Scope& scope, Case& model);

/// Sets the initial state of a built-in problem, and floors and an end if it has natural ones.
void read_problem(const TomlValue& section, Case& model);

}  // namespace fluvia::mhd
