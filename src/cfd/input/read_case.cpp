#include "cfd/input/read_case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cfd/input/earlier_flow.hpp"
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
  model.riemann = static_cast<Riemann>(
      interfaces.choice("riemann-solver", {"rusanov", "hll", "hllc", "roe", "roem", "exact"}));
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
    model.artificial_viscosity = {section.positive("max-artvisc"), section.positive("s0"),
                                  section.positive("kappa")};
  }
  if (!ini.names("soln-filter").empty()) ini["soln-filter"].refuse("nsteps", "0");
}

void read_initial_state(Ini& ini, Case& model) {
  Section& section = ini["soln-ics"];
  model.initial_at = section.where();
  if (section.has("from")) {
    const std::filesystem::path given = section.path("from");
    if (!std::filesystem::exists(given))
      section.fail("from", "names " + given.string() + ", which is not there");
    if (std::filesystem::is_directory(given) && !std::filesystem::exists(given / "writer.pvd"))
      section.fail(
          "from",
          "names a folder without the writer.pvd of a [soln-plugin-writer]; name a .vtu or a .pvd file");
    model.earlier_flow = std::make_shared<EarlierFlow>(find_snapshot(given), model.mesh.dimension, model.gas);
    return;
  }
  expr::Scope scope = make_scope(ini, model, false);
  for (const std::string& name : model.primitive_names())
    model.initial.push_back(read_formula(section, name, scope));
}

void read_prelude(Ini& ini, Case& model) {
  Section& solver = ini["solver"];
  Prelude& prelude = model.prelude;
  prelude.first_order = solver.integer("start-order", 1, model.order, model.order);
  if (prelude.first_order == model.order) return;
  prelude.tolerance = solver.positive("settle-tol", 1e-3);
  prelude.duration = solver.positive("settle-time", (model.timing.end - model.timing.start) / 10);
  for (int order = prelude.first_order; order < model.order; ++order)
    prelude.groups.push_back(read_discretisation(ini, model, order));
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

expr::Expr read_formula(Section& section, const std::string& key, expr::Scope& scope,
                        const std::optional<std::string>& fallback) {
  return expr::as_number(scope.parse(section.text(key, fallback), section.where(key)));
}

Case read_case(const Model& given, const std::map<std::string, std::string>& overrides) {
  Ini ini(given.configuration, overrides);
  Case model;
  read_physics(ini, model);
  read_shock_capturing(ini, model);
  model.timing.start = ini["solver-time-integrator"].number("tstart", 0);
  model.mesh = std::visit([](const auto& mesh) { return read_mesh(mesh); }, given.mesh);
  make_variables(model);
  refuse_hiding_constants(ini["constants"], model);
  read_initial_state(ini, model);
  read_boundaries(ini, model);
  read_timing(ini["solver-time-integrator"], model);
  model.groups = read_discretisation(ini, model, model.order);
  read_prelude(ini, model);
  read_forcing(ini, model);
  read_free_stream(ini, model);
  read_requests(ini, model);
  for (const std::string& note : ini.unused()) {
    if (note.starts_with("--set")) throw InputError(note.substr(0, note.find(" here and")));
    model.notes.push_back(note);
  }
  model.keys = ini.flattened();
  return model;
}

}  // namespace fluvia::cfd
