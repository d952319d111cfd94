#pragma once

#include "expr/scope.hpp"
#include "formats/toml_case.hpp"
#include "mhd/input/case.hpp"

namespace fluvia::mhd {

using formats::TomlValue;

/// A number or a formula of a case file; `fallback` if it is absent.
inline Formula read_formula(const TomlValue& value, expr::Scope& scope, std::optional<double> fallback = {}) {
  if (!value && fallback) return {scope.graph().constant(*fallback), value.location()};
  return {expr::as_number(scope.parse(value.formula(), value.text_location())), value.location()};
}

/// A number, or a formula such as "2*pi".
inline double read_constant(const TomlValue& value, expr::Scope& scope) {
  return scope.number(value.formula(), value.text_location());
}

/// Binds x, y and z, and around a black hole r, theta and phi.
inline void bind_position(const Case& model, expr::Scope& scope) {
  for (int axis = 0; axis < 3; ++axis) scope.bind(axis_names[axis], model.position[axis]);
  if (!model.spacetime.spin) return;
  scope.bind("r", exp(model.position[0]));
  scope.bind("theta", model.position[1]);
  scope.bind("phi", model.position[2]);
}

}  // namespace fluvia::mhd
