#include <fmt/core.h>

#include <algorithm>

#include "expr/derivative.hpp"
#include "mhd/input/sections.hpp"
#include "mhd/kernels/formulas.hpp"

namespace fluvia::mhd {
namespace {

using Triple = std::array<Expr, 3>;

/// The names by which formulas know the time and the state, with their variables.
std::vector<std::pair<std::string, Expr>> changing_names(const Case& model) {
  std::vector<std::pair<std::string, Expr>> names = {{"t", model.time}};
  for (int k = 0; k < primitive_planes; ++k) names.emplace_back(state_names[k], model.state(k));
  for (int k = 0; k < std::ssize(model.scalars); ++k)
    names.emplace_back(model.scalars[k], model.state(scalar_input + k));
  return names;
}

Expr spatial(const Case& model, int i, int j) { return model.spacetime.terms[4 + symmetric(i, j)]; }

Triple lowered(const Case& model, const Triple& vector) {
  const auto row = [&](int i) {
    return spatial(model, i, 0) * vector[0] + spatial(model, i, 1) * vector[1] +
           spatial(model, i, 2) * vector[2];
  };
  return {row(0), row(1), row(2)};
}

Expr contracted(const Triple& a, const Triple& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

Triple state_vector(const Case& model, int first) {
  return {model.state(first), model.state(first + 1), model.state(first + 2)};
}

/// 1 over the longest step: no source may change the mass or the heat by more than a quarter in one, or
/// outrun its own response to the state. `heating` is the rate of the internal energy.
Expr pace_of(const std::vector<Expr>& rates, Expr heating, const Case& model) {
  const Expr density = model.state(density_plane);
  const Expr pressure = model.state(pressure_plane);
  const Expr lorentz = model.state(lorentz_input);
  const auto response = [&](Expr rate, int input) { return abs(expr::derivative(rate, model.state(input))); };
  Expr pace = max(4 * abs(rates[mass_law]) / density, response(rates[mass_law], density_plane)) / lorentz;
  // A gain of heat counts against all that drives signals, or a cell on its floor of pressure would stall the
  // run.
  const Triple velocity = state_vector(model, motion_plane);
  const Triple field = state_vector(model, field_plane);
  const Expr drive = pressure + (density * contracted(lowered(model, velocity), velocity) +
                                 contracted(lowered(model, field), field)) /
                                    2;
  const Expr change = 4 * max(-heating / pressure, heating / drive);
  pace = max(pace, (model.gamma - 1) * max(change, response(heating, pressure_plane)) / lorentz);
  for (int i = 0; i < 3; ++i) {
    Expr drag = model.graph->constant(0);
    for (int j = 0; j < 3; ++j)
      drag = drag + response(rates[momentum_law + i], motion_plane + j) /
                        sqrt(spatial(model, i, i) * spatial(model, j, j));
    pace =
        max(pace, max(drag / model.state(inertia_input), response(rates[field_source + i], field_plane + i)));
  }
  for (int k = 0; k < std::ssize(model.scalars); ++k)
    pace = max(pace, response(rates[scalar_source + k], scalar_input + k));
  return pace;
}

void read_sources(const TomlValue& section, expr::Scope& scope, Case& model) {
  std::vector<std::string> keys = {"mass", "momentum_x", "momentum_y", "momentum_z", "energy", "gx", "gy",
                                   "gz",   "potential",  "cooling",    "Bx",         "By",     "Bz"};
  keys.insert(keys.end(), model.scalars.begin(), model.scalars.end());
  section.allow_only(keys);
  if (section.entries().empty()) return;
  const auto formula = [&](const std::string& key) {
    return read_formula(section[key], scope, 0, Reach::state).value;
  };
  const auto triple = [&](const std::string& stem) {
    return Triple{formula(stem + "x"), formula(stem + "y"), formula(stem + "z")};
  };
  const Triple velocity = state_vector(model, motion_plane);
  const Triple motion = lowered(model, velocity);
  const Triple momentum = triple("momentum_");
  const Triple induction = triple("B");
  const Expr potential = read_formula(section["potential"], scope, 0, Reach::time).value;
  // Gas that rests on its floor has no heat to lose.
  const Expr given_cooling = formula("cooling");
  const Expr is_warm = 2 * model.state(least_pressure_input) < model.state(pressure_plane);
  const Expr zero = model.graph->constant(0);
  const Expr cooling = model.state(lorentz_input) * where(is_warm, given_cooling, min(given_cooling, zero));

  std::vector<Expr>& rates = model.sources = std::vector(scalar_source, zero);
  Triple weight = lowered(model, triple("g"));
  for (int i = 0; i < 3; ++i) {
    if (model.axes[i].active()) weight[i] = weight[i] - expr::derivative(potential, model.position[i]);
    if (!weight[i].is(0)) model.gravity_axes |= 1U << i;
    weight[i] = model.state(inertia_input) * weight[i];
    rates[momentum_law + i] = momentum[i] + weight[i];
    if (model.relativistic) rates[momentum_law + i] = rates[momentum_law + i] - cooling * motion[i];
    rates[field_source + i] = induction[i];
    const TomlValue given = section[state_names[field_plane + i]];
    if (given && model.relativistic) given.fail("needs equations = \"newtonian\"");
    if (given && model.axes[i].active())
      given.fail("would give the field a divergence; its axis must have one cell");
  }
  rates[mass_law] = formula("mass");
  rates[energy_law] = formula("energy") + contracted(weight, velocity) - cooling +
                      contracted(lowered(model, induction), state_vector(model, field_plane));
  for (const std::string& name : model.scalars) rates.push_back(formula(name));
  const Expr heating = formula("energy") - contracted(momentum, velocity) +
                       rates[mass_law] * contracted(motion, velocity) / 2 - cooling;
  rates[source_pace] = pace_of(rates, heating, model);
}

std::vector<Expr> read_side(const TomlValue& section, int axis, expr::Scope& scope, const Case& model) {
  std::vector<std::string> keys = state_names;
  keys.insert(keys.end(), model.scalars.begin(), model.scalars.end());
  section.allow_only(keys);
  if (const TomlValue normal = section[state_names[field_plane + axis]])
    normal.fail("is the field through the side, which follows from the initial state and has no formula");
  std::vector<Expr> values;
  for (const std::string& key : keys)
    values.push_back(section[key] ? read_formula(section[key], scope, {}, Reach::state).value
                                  : scope.get(key));
  for (const int plane : {density_plane, pressure_plane}) {
    if (!(values[plane].value().value_or(1) > 0)) section[keys[plane]].fail("must be positive");
  }
  const Triple velocity = {values[motion_plane], values[motion_plane + 1], values[motion_plane + 2]};
  if (model.relativistic && contracted(lowered(model, velocity), velocity).value().value_or(0) >= 1)
    section.fail("gives a speed of 1 or more; v is the three-velocity, and 1 is the speed of light");
  return values;
}

void read_boundaries(const TomlValue& section, expr::Scope& scope, Case& model) {
  std::vector<std::string> sides;
  for (const std::string name : model.spacetime.spin ? polar_names : axis_names)
    sides.insert(sides.end(), {name + "_min", name + "_max"});
  section.allow_only(sides);
  for (int side = 0; side < std::ssize(sides); ++side) {
    const TomlValue given = section[sides[side]];
    const bool is_wanted = model.axes[side / 2].ends[side % 2] == Boundary::formulas;
    if (given && !is_wanted) given.fail("needs the condition \"formulas\" for that side in grid.boundary");
    if (!given && is_wanted) given.fail("is missing; it holds the formulas of that side");
    if (given && model.axes[side / 2].cells < ghost_layers)
      given.fail("needs three cells or more along its axis");
    if (given) model.boundaries[side] = read_side(given, side / 2, scope, model);
  }
}

void read_resistivity(const TomlValue& value, expr::Scope& scope, Case& model) {
  const Expr resistivity = read_formula(value, scope, 0, Reach::time).value;
  if (resistivity.is(0)) return;
  if (resistivity.value().value_or(0) < 0) value.fail("may not be negative");
  if (model.relativistic) value.fail("needs equations = \"newtonian\"");
  if (!spatial(model, 0, 1).is(0) || !spatial(model, 0, 2).is(0) || !spatial(model, 1, 2).is(0))
    value.fail("needs orthogonal coordinates, without gxy, gxz and gyz");
  model.resistivity = resistivity;
}

}  // namespace

void bind_state(const Case& model, expr::Scope& scope) {
  for (const auto& [name, variable] : changing_names(model)) {
    if (!scope.has(name)) scope.bind(name, variable);
  }
}

void read_forcing(const TomlValue& root, expr::Scope& scope, Case& model) {
  for (const auto& [name, variable] : changing_names(model)) {
    if (const TomlValue hiding = root["definitions"][name]; hiding && (root["sources"] || root["boundaries"]))
      hiding.fail(fmt::format(
          "would hide the {0} that sources and boundaries see; give it another name, such as {0}0", name));
  }
  read_sources(root["sources"], scope, model);
  read_boundaries(root["boundaries"], scope, model);
  read_resistivity(root["physics"]["resistivity"], scope, model);
}

}  // namespace fluvia::mhd
