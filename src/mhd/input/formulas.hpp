#pragma once

#include "expr/scope.hpp"
#include "formats/toml_case.hpp"
#include "mhd/input/case.hpp"

namespace fluvia::mhd {

using formats::TomlValue;

/// The primitive variables, as `PrimitivePlane` orders them.
inline const std::vector<std::string> state_names = {"rho", "p", "vx", "vy", "vz", "Bx", "By", "Bz"};

/// What a formula may depend on. Each includes those before it.
enum class Reach { position, time, state };

/// A number or a formula of a case file; `fallback` if it is absent.
inline Formula read_formula(const TomlValue& value, expr::Scope& scope, std::optional<double> fallback = {},
                            Reach reach = Reach::position) {
  if (!value && fallback) return {scope.graph().constant(*fallback), value.location()};
  const Expr formula = expr::as_number(scope.parse(value.formula(), value.text_location()));
  for (const Expr node : expr::nodes_of({formula})) {
    if (node.op() != expr::Op::variable) continue;
    if (reach < Reach::time && node.name() == "t") value.fail("may not depend on t");
    if (reach < Reach::state && node.name().starts_with("u["))
      value.fail(
          "may not depend on the state; give what it shares with other formulas a name in [definitions]");
  }
  return {formula, value.location()};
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
