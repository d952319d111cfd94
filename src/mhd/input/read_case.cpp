#include "mhd/input/read_case.hpp"

#include <algorithm>

#include "mhd/input/sections.hpp"

namespace fluvia::mhd {
namespace {

void read_scalars(const TomlValue& list, Case& model) {
  constexpr std::size_t most = 16;
  std::vector<std::string> taken = {
      "x",          "y",          "z",      "r",    "theta", "phi",   "t",         "pi",     "gamma",
      "Ax",         "Ay",         "Az",     "beta", "table", "p_mag", "repairs",   "mass",   "momentum_x",
      "momentum_y", "momentum_z", "energy", "gx",   "gy",    "gz",    "potential", "cooling"};
  taken.insert(taken.end(), state_names.begin(), state_names.end());
  for (const TomlValue& item : list.items()) {
    const std::string name = item.text();
    const auto is_plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
    if (name.empty() || !std::ranges::all_of(name, is_plain) || std::isalpha(name[0]) == 0)
      item.fail("must be a letter, and then letters, digits or underscores");
    if (std::ranges::count(taken, name) > 0) item.fail("is " + name + ", which has a meaning already");
    taken.push_back(name);
    model.scalars.push_back(name);
    if (model.scalars.size() > most) list.fail("may name 16 scalars at most");
  }
}

void read_gas(const TomlValue& section, Case& model) {
  model.taub = section["eos"].choice({"ideal", "taub"}, "ideal") == "taub";
  if (model.taub) {
    if (!model.relativistic) section["eos"].fail("needs equations = \"relativistic\"");
    if (section["gamma"]) section["gamma"].fail("has no meaning with eos = \"taub\", whose index varies");
    model.gamma = 5.0 / 3;
    return;
  }
  expr::Scope constants(*model.graph);
  model.gamma = read_constant(section["gamma"], constants);
  if (model.gamma <= 1) section["gamma"].fail("must exceed 1");
  if (model.relativistic && model.gamma > 2)
    section["gamma"].fail("may not exceed 2, or sound would outrun light");
}

void read_physics(const TomlValue& section, Case& model) {
  section.allow_only({"equations", "eos", "gamma", "metric", "spin", "scalars", "resistivity"});
  model.relativistic =
      section["equations"].choice({"relativistic", "newtonian"}, "relativistic") == "relativistic";
  read_gas(section, model);
  read_scalars(section["scalars"], model);
  choose_spacetime(section, model);
}

void read_spheres(const TomlValue& section, expr::Scope& scope, Case& model) {
  constexpr std::size_t most = 32;
  if (!section) return;
  section.allow_only({"radii", "radius"});
  Spheres& spheres = model.spheres;
  for (const TomlValue& radius : section["radii"].items()) spheres.radii.push_back(radius.positive());
  if (spheres.radii.empty() || spheres.radii.size() > most)
    section["radii"].fail("must list from 1 to 32 radii");
  if (section["radius"] || model.spacetime.name == "formulas") {
    spheres.radius = read_formula(section["radius"], scope).value;
  } else if (model.spacetime.spin) {
    spheres.radius = exp(model.position[0]);
  } else {
    Expr squares = model.graph->constant(0);
    for (int axis = 0; axis < 3; ++axis) {
      if (model.axes[axis].active()) squares = squares + pow(model.position[axis], 2);
    }
    spheres.radius = sqrt(squares);
  }
}

/// What the section gives replaces that part of a built-in problem.
void read_initial(const TomlValue& section, bool built_in, expr::Scope& scope, Case& model) {
  std::vector<std::string> names = state_names;
  names.insert(names.end(), {"Ax", "Ay", "Az"});
  names.insert(names.end(), model.scalars.begin(), model.scalars.end());
  std::vector<std::string> keys = names;
  keys.insert(keys.end(), {"beta", "table"});
  section.allow_only(keys);
  InitialState& initial = model.initial;
  if (section["table"])
    initial.table = read_cell_table(section["table"].rows(), names, model.axes, *model.graph);
  for (const std::string& name : names) {
    if (section[name].array() != nullptr)
      add_cell_array(section[name], model.axes, *model.graph, initial.table);
  }
  const auto take = [&](const std::string& key, Formula& formula, std::optional<double> fallback) {
    const CellTable& table = initial.table;
    if (const auto column = std::ranges::find(table.names, key); column != table.names.end()) {
      if (section[key] && section[key].array() == nullptr)
        section[key].fail("is a column of the table too; give one");
      const std::size_t place = column - table.names.begin();
      formula = {table.variables[place], table.origins[place]};
    } else if (section[key] || !built_in) {
      formula = read_formula(section[key], scope, fallback);
    }
  };
  take("rho", initial.density, {});
  take("p", initial.pressure, {});
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name = axis_names[axis];
    take("v" + name, initial.velocity[axis], 0);
    take("B" + name, initial.field[axis], 0);
    take("A" + name, initial.potential[axis], 0);
  }
  for (const std::string& name : model.scalars)
    take(name, initial.scalars.emplace_back(Formula{model.graph->constant(0), section.location()}), 0);
  if (section["beta"]) initial.beta = section["beta"].positive();
}

void read_scheme(const TomlValue& section, Numerics& numerics) {
  section.allow_only(
      {"reconstruction", "riemann", "derivative_order", "runge_kutta", "cfl", "jump_threshold"});
  const std::vector<std::string> solvers = {"hll", "hllc", "hlld"};
  numerics.riemann = static_cast<Riemann>(
      std::ranges::find(solvers, section["riemann"].choice(solvers, "hll")) - solvers.begin());
  const std::vector<std::string> methods(reconstruction_names.begin(), reconstruction_names.end());
  numerics.reconstruction = static_cast<Reconstruction>(
      std::ranges::find(methods, section["reconstruction"].choice(methods, "mp5")) - methods.begin());
  const int natural_order = numerics.reconstruction >= Reconstruction::mp5 ? 6 : 2;
  numerics.derivative_order = static_cast<int>(section["derivative_order"].integer(2, 6, natural_order));
  if (numerics.derivative_order % 2 != 0) section["derivative_order"].fail("must be 2, 4 or 6");
  numerics.stages = static_cast<int>(section["runge_kutta"].integer(1, 3, numerics.stages));
  numerics.cfl = section["cfl"].positive(numerics.cfl);
  if (numerics.cfl > 2) section["cfl"].fail("may not exceed 2, beyond which no scheme here is stable");
  numerics.jump_threshold = section["jump_threshold"].non_negative(numerics.jump_threshold);
}

void read_limits(const TomlValue& section, expr::Scope& scope, Case& model) {
  section.allow_only({"rho", "p", "lorentz", "magnetisation"});
  Limits& limits = model.limits;
  const auto take = [&](const TomlValue& value, std::optional<Expr>& floor) {
    if (!value) return;
    floor = read_formula(value, scope).value;
    if (!(floor->value().value_or(1) > 0)) value.fail("must be positive");
  };
  take(section["rho"], limits.density);
  take(section["p"], limits.pressure);
  limits.where = section.location();
  limits.lorentz = section["lorentz"].number(limits.lorentz);
  if (limits.lorentz <= 1) section["lorentz"].fail("must exceed 1");
  limits.magnetisation = section["magnetisation"].positive(limits.magnetisation);
}

void read_time(const TomlValue& section, expr::Scope& scope, Case& model) {
  section.allow_only({"end", "steps"});
  if (section["end"] || model.end == 0) model.end = read_constant(section["end"], scope);
  if (model.end <= 0) section["end"].fail("must be positive");
  if (section["steps"]) model.steps = section["steps"].integer(0);
}

void read_output(const TomlValue& section, Case& model) {
  section.allow_only({"every", "times", "frames", "formats", "csv", "history_steps"});
  OutputPlan& plan = model.output;
  for (const TomlValue& time : section["times"].items()) {
    plan.times.push_back(time.non_negative());
    if (plan.times.back() > model.end) time.fail("lies after time.end");
  }
  if (section["every"] && section["frames"]) section.fail("has both every and frames; give one");
  if (const TomlValue spacing = section[section["every"] ? "every" : "frames"]) {
    const double every = section["every"] ? spacing.positive() : model.end / spacing.positive();
    if (model.end / every > 1e6) spacing.fail("asks for more than a million snapshots");
    for (int k = 0; k * every < model.end; ++k) plan.times.push_back(k * every);
  }
  std::ranges::sort(plan.times);
  const auto same = [&](double a, double b) { return b - a < 1e-12 * model.end; };
  plan.times.erase(std::unique(plan.times.begin(), plan.times.end(), same), plan.times.end());
  std::erase_if(plan.times, [&](double time) { return same(time, model.end); });
  plan.vtk = !section["formats"];
  for (const TomlValue& format : section["formats"].items()) {
    (format.choice({"vtk", "bov"}) == "vtk" ? plan.vtk : plan.bov) = true;
  }
  if (plan.bov && std::ranges::any_of(model.axes, [](const Axis& axis) { return axis.stretch.has_value(); }))
    section["formats"].fail("may not have bov, whose cells are even, on a stretched grid");
  plan.csv = section["csv"].boolean(false);
  plan.history_steps =
      static_cast<int>(section["history_steps"].integer(1, 1'000'000'000, plan.history_steps));
}

}  // namespace

Case read_case(const TomlValue& root) {
  root.allow_only({"precision", "physics", "metric", "grid", "definitions", "problem", "initial", "scheme",
                   "limits", "time", "output", "sources", "boundaries", "spheres"});
  Case model;
  model.numerics.single_precision = root["precision"].choice({"double", "single"}, "double") == "single";
  read_physics(root["physics"], model);
  expr::Scope scope(*model.graph);
  bind_position(model, scope);
  for (const TomlValue& entry : root["definitions"].entries()) {
    scope.define(entry.key(), entry.formula(), entry.text_location());
  }
  if (!scope.has("gamma") && !model.taub) scope.bind("gamma", model.gamma);
  bind_state(model, scope);
  scope.check_definitions();
  read_metric(root["metric"], scope, model);
  read_grid(root["grid"], scope, model);
  if (root["problem"]) read_problem(root["problem"], model);
  read_initial(root["initial"], root["problem"].exists(), scope, model);
  read_forcing(root, scope, model);
  read_spheres(root["spheres"], scope, model);
  read_scheme(root["scheme"], model.numerics);
  read_limits(root["limits"], scope, model);
  read_time(root["time"], scope, model);
  read_output(root["output"], model);
  model.keys = root.flattened();
  return model;
}

}  // namespace fluvia::mhd
