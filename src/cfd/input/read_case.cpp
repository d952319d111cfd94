#include "cfd/input/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cfd/input/reader.hpp"

namespace fluvia::cfd {
namespace {

void read_physics(Ini& ini, Case& model) {
  Section& solver = ini["solver"];
  Section& constants = ini["constants"];
  Section& interfaces = ini["solver-interfaces"];
  model.single_precision = ini["backend"].choice("precision", {"double", "single"}, 0) == 1;
  model.viscous = solver.choice("system", {"euler", "navier-stokes"}) == 1;
  model.order = solver.integer("order", 1, 6);
  model.riemann =
      static_cast<Riemann>(interfaces.choice("riemann-solver", {"rusanov", "hll", "hllc", "roe"}));
  model.gas = {.gamma = constants.number("gamma"), .prandtl = 1};
  if (model.gas.gamma <= 1) constants.fail("gamma", "must be above 1");
  if (!model.viscous) return;
  model.gas.viscosity = constants.number("mu");
  if (model.gas.viscosity < 0) constants.fail("mu", "must not be negative");
  model.gas.prandtl = constants.positive("Pr");
  if (solver.choice("viscosity-correction", {"none", "sutherland"}, 0) == 1) {
    model.gas.reference_enthalpy = constants.positive("cpTref");
    model.gas.sutherland_enthalpy = constants.number("cpTs");
  }
  model.ldg_beta = interfaces.number("ldg-beta");
  model.ldg_tau = interfaces.number("ldg-tau");
}

void read_shock_capturing(Ini& ini, Case& model) {
  const int method =
      ini["solver"].choice("shock-capturing", {"none", "entropy-filter", "artificial-viscosity"}, 0);
  if (method == 1) {
    Section& section = ini["solver-entropy-filter"];
    model.filter = {section.positive("d-min", 1e-6),
                    section.positive("p-min", 1e-6),
                    section.number("e-tol", 1e-6),
                    section.positive("f-tol", 1e-4),
                    section.integer("niters", 0, 100, 2),
                    section.choice("formulation", {"nonlinear", "linearised"}, 0) == 1};
  } else if (method == 2) {
    if (!model.viscous)
      ini["solver"].fail("shock-capturing", "= artificial-viscosity needs system = navier-stokes");
    Section& section = ini["solver-artificial-viscosity"];
    model.artificial_viscosity = {section.positive("max-artvisc"),
                                  std::log10(section.positive("s0") / std::pow(model.order, 4)),
                                  section.positive("kappa")};
  }
  if (!ini.names("soln-filter").empty()) ini["soln-filter"].refuse("nsteps", "0");
}

Timing read_timing(Section& section) {
  section.choice("formulation", {"explicit", "std"}, 0);
  Timing timing{static_cast<Scheme>(section.choice("scheme", {"euler", "tvd-rk3", "rk4", "rk34", "rk45"})),
                section.number("tstart", 0), section.number("tend"), section.positive("dt"),
                section.positive("dt-min", 1e-12)};
  if (timing.end <= timing.start) section.fail("tend", "must be after tstart");
  if (section.choice("controller", {"none", "pi"}, 0) == 0) return timing;
  if (timing.scheme < Scheme::rk34)
    section.fail("controller", "= pi needs the scheme rk34 or rk45, which estimate their error");
  timing.control = {section.positive("atol"),
                    section.positive("rtol"),
                    section.choice("errest-norm", {"l2", "uniform"}, 0) == 1,
                    section.number("pi-alpha", 0.58),
                    section.number("pi-beta", 0.42),
                    section.positive("safety-fact", 0.8),
                    section.positive("min-fact", 0.3),
                    section.positive("max-fact", 2.5),
                    section.positive("dt-max", 100)};
  if (timing.control->least_factor >= 1) section.fail("min-fact", "must be below 1");
  if (timing.control->most_factor < 1) section.fail("max-fact", "must be at least 1");
  return timing;
}

void make_variables(Case& model) {
  const auto array = [&](const char* name, int count) {
    Formulas entries;
    for (int i = 0; i < count; ++i) entries.push_back(model.graph->variable(fmt::format("{}[{}]", name, i)));
    return entries;
  };
  const int n = model.variable_count();
  model.variables = {array("x", n - 2), model.graph->variable("t"), array("u", n), array("primitive", n),
                     array("gradient", n * (n - 2))};
}

/// A formula could mean either by such a name.
void refuse_hiding_constants(Section& constants, const Case& model) {
  std::vector<std::string> taken = model.primitive_names();
  for (const auto& names : {model.gradient_names(taken), model.conserved_names()})
    taken.insert(taken.end(), names.begin(), names.end());
  for (int axis = 0; axis < model.mesh.dimension; ++axis) taken.push_back({"xyz"[axis]});
  taken.emplace_back("t");
  for (const std::string& name : taken) {
    if (std::ranges::count(constants.keys(), name) > 0)
      constants.fail(name,
                     fmt::format("would hide the variable {0}; give it another name, such as {0}0", name));
  }
}

}  // namespace

expr::Scope make_scope(Ini& ini, const Case& model, bool timed) {
  expr::Scope scope(*model.graph);
  Section& constants = ini["constants"];
  for (int axis = 0; axis < model.mesh.dimension; ++axis)
    scope.bind({"xyz"[axis]}, model.variables.position[axis]);
  for (const std::string& name : constants.keys())
    scope.define(name, constants.text(name), constants.where(name));
  scope.bind("t", timed ? model.variables.time : model.graph->constant(model.timing.start));
  return scope;
}

void bind_names(expr::Scope& scope, const std::vector<std::string>& names, const Formulas& meanings) {
  for (std::size_t i = 0; i < names.size(); ++i) scope.bind(names[i], meanings[i]);
}

bool is_enabled(Section& plugin) {
  if (plugin.flag("enabled", true)) return true;
  plugin.skip();
  return false;
}

void refuse_triggers(Section& plugin) {
  for (const char* key : {"trigger", "trigger-write"}) {
    if (plugin.has(key))
      plugin.fail(key,
                  "is not supported, and without it the plugin would act at other times; a source may "
                  "depend on t instead, and tavg takes tstart");
  }
}

expr::Expr read_formula(Section& section, const std::string& key, expr::Scope& scope,
                        const std::optional<std::string>& fallback) {
  return expr::as_number(scope.parse(section.text(key, fallback), section.where(key)));
}

Case read_case(const Model& given, const std::map<std::string, std::string>& overrides) {
  Ini ini(given.configuration, overrides);
  Case model;
  read_physics(ini, model);
  read_shock_capturing(ini, model);
  model.timing = read_timing(ini["solver-time-integrator"]);
  model.mesh = std::visit([](const auto& mesh) { return read_mesh(mesh); }, given.mesh);
  make_variables(model);
  refuse_hiding_constants(ini["constants"], model);
  expr::Scope scope = make_scope(ini, model, false);
  for (const std::string& name : model.primitive_names())
    model.initial.push_back(read_formula(ini["soln-ics"], name, scope));
  model.initial_at = ini["soln-ics"].where();
  read_boundaries(ini, model);
  read_discretisation(ini, model);
  read_forcing(ini, model);
  read_requests(ini, model);
  for (const std::string& note : ini.unused()) {
    if (note.starts_with("--set")) throw InputError(note.substr(0, note.find(" here and")));
    model.notes.push_back(note);
  }
  model.keys = ini.flattened();
  return model;
}

}  // namespace fluvia::cfd
