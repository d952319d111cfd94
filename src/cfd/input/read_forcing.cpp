#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <numbers>

#include "base/text.hpp"
#include "cfd/input/reader.hpp"

namespace fluvia::cfd {
namespace {

constexpr double degree = std::numbers::pi / 180;

enum class Velocity { none, required, optional, angles };

/// A type of boundary, and the keys that fill the first, the middle and the last of `Boundary::given`.
struct BoundaryType {
  const char* name;
  BoundaryKind kind;
  std::string first;
  Velocity velocity;
  std::string last;
};

const std::vector<BoundaryType> boundary_types = {
    {"char-riem-inv", BoundaryKind::characteristic, "rho", Velocity::required, "p"},
    {"char-riem-inv-mass-flow", BoundaryKind::characteristic, "rho", Velocity::required, ""},
    {"char-riem-inv-pressure", BoundaryKind::characteristic, "rho", Velocity::required, ""},
    {"slp-adia-wall", BoundaryKind::slip_wall, "", Velocity::none, ""},
    {"no-slp-adia-wall", BoundaryKind::adiabatic_wall, "", Velocity::none, ""},
    {"no-slp-isot-wall", BoundaryKind::isothermal_wall, "cpTw", Velocity::optional, ""},
    {"sub-in-frv", BoundaryKind::subsonic_inflow, "rho", Velocity::optional, ""},
    {"sub-in-ftpttang", BoundaryKind::total_inflow, "cpTt", Velocity::angles, "pt"},
    {"sub-out-fp", BoundaryKind::subsonic_outflow, "", Velocity::none, "p"},
    {"sup-in-fa", BoundaryKind::supersonic_inflow, "rho", Velocity::required, "p"},
    {"sup-out-fn", BoundaryKind::supersonic_outflow, "", Velocity::none, ""}};

/// Adds the outlet to the case, and returns its pressure as a formula of the controls.
expr::Expr read_outlet(Section& section, bool by_mass_flow, expr::Scope& scope, Case& model) {
  const auto constant = [&](const std::string& key) {
    return scope.number(section.text(key), section.where(key));
  };
  const char* const pressure_key = by_mass_flow ? "p" : "pressure";
  const Outlet outlet{.section = section.name(),
                      .boundary = static_cast<int>(model.boundaries.size()),
                      .by_mass_flow = by_mass_flow,
                      .target = constant(by_mass_flow ? "mass-flow-rate" : "pressure"),
                      .first_pressure = constant(pressure_key),
                      .smoothing = constant("alpha"),
                      .gain = constant("eta"),
                      .start = section.number("tstart", 0),
                      .every = section.integer("nsteps", 1, INT_MAX, 100)};
  if (outlet.first_pressure <= 0) section.fail(pressure_key, "must be above 0");
  if (outlet.target == 0) section.fail("mass-flow-rate", "must not be 0; a wall passes nothing");
  if (outlet.smoothing <= 0 || outlet.smoothing > 1) section.fail("alpha", "must be above 0, and at most 1");
  if (outlet.gain <= 0) section.fail("eta", "must be above 0");
  const std::size_t first = model.outlets.size() * Outlet::controls;
  model.outlets.push_back(outlet);
  const auto control = [&](int k) { return model.graph->variable(fmt::format("controls[{}]", first + k)); };
  return control(0) + control(1) * (model.variables.time - control(2));
}

Boundary read_boundary(Section& section, expr::Scope& scope, Case& model) {
  std::vector<std::string> names;
  for (const BoundaryType& type : boundary_types) names.emplace_back(type.name);
  const BoundaryType& type = boundary_types[section.choice("type", names)];
  if (!model.viscous && section.text("type").starts_with("no-slp"))
    section.fail("type", "needs system = navier-stokes");
  Formulas given(model.variable_count(), model.graph->constant(0));
  if (!type.first.empty()) given.front() = read_formula(section, type.first, scope);
  if (!type.last.empty()) given.back() = read_formula(section, type.last, scope);
  if (const std::string_view name = type.name; name.starts_with("char-riem-inv-"))
    given.back() = read_outlet(section, name.ends_with("mass-flow"), scope, model);
  if (type.velocity == Velocity::angles) {
    const expr::Expr theta = degree * read_formula(section, "theta", scope);
    const expr::Expr phi = model.mesh.dimension == 3 ? degree * read_formula(section, "phi", scope)
                                                     : model.graph->constant(90 * degree);
    const Formulas direction = {cos(theta) * sin(phi), sin(theta) * sin(phi), cos(phi)};
    std::copy_n(direction.begin(), model.mesh.dimension, given.begin() + 1);
  } else if (type.velocity != Velocity::none) {
    const auto fallback =
        type.velocity == Velocity::optional ? std::optional<std::string>("0") : std::nullopt;
    for (int d = 0; d < model.mesh.dimension; ++d)
      given[d + 1] = read_formula(section, {"uvw"[d]}, scope, fallback);
  }
  return {type.kind, given};
}

Point read_point(Section& section, const std::string& key) {
  const std::vector<double> x = section.tuples(key, 3)[0];
  return {x[0], x[1], x[2]};
}

Turbulence read_turbulence(Section& section) {
  Turbulence slab{section.positive("avg-rho"),
                  section.positive("avg-u"),
                  section.number("avg-mach"),
                  section.number("turbulence-intensity"),
                  section.positive("turbulence-length-scale"),
                  section.positive("sigma"),
                  read_point(section, "centre"),
                  section.positive("y-dim"),
                  section.positive("z-dim")};
  if (slab.eddy_count() < 1)
    section.fail("turbulence-length-scale", "is too large for one eddy to fit in y-dim by z-dim");
  const Point given = read_point(section, "rot-axis");
  const double angle = degree * section.number("rot-angle");
  if (angle != 0 && length(given) == 0) section.fail("rot-axis", "has no direction");
  const Point axis = angle == 0 ? given : (1 / length(given)) * given;
  for (int d = 0; d < 3; ++d) {
    Point unit{};
    unit[d] = 1;
    slab.axes[d] =
        std::cos(angle) * unit + std::sin(angle) * cross(axis, unit) + (1 - std::cos(angle)) * axis[d] * axis;
  }
  return slab;
}

}  // namespace

void read_boundaries(Ini& ini, Case& model) {
  const std::string prefix = "soln-bcs-";
  expr::Scope scope = make_scope(ini, model);
  for (const std::string& boundary : model.mesh.boundaries) {
    std::vector<std::string> sections = ini.names(prefix);
    std::erase_if(sections, [&](const std::string& name) { return to_lower(name) != prefix + boundary; });
    if (sections.empty()) {
      throw InputError(ini[prefix + boundary].where(),
                       fmt::format("the boundary \"{}\" of {} has no condition; add [{}{}]", boundary,
                                   model.mesh.file, prefix, boundary));
    }
    if (sections.size() > 1)
      ini[sections[1]].fail("", fmt::format("is a second condition for the boundary \"{}\"", boundary));
    model.boundaries.push_back(read_boundary(ini[sections[0]], scope, model));
  }
}

void read_forcing(Ini& ini, Case& model) {
  for (const std::string& name : ini.names("solver-plugin-")) {
    Section& section = ini[name];
    if (!is_enabled(section)) continue;
    if (section.has("trigger"))
      section.fail("trigger", "is not supported for a source, which may depend on t instead");
    if (name == "solver-plugin-turbulence") {
      if (model.mesh.dimension != 3) section.fail("", "needs a mesh in three dimensions");
      model.turbulence = read_turbulence(section);
    } else if (name == "solver-plugin-source" || name.starts_with("solver-plugin-source-")) {
      expr::Scope scope = make_scope(ini, model);
      const std::vector<std::string> keys = model.conserved_names();
      bind_names(scope, keys, model.variables.conserved);
      model.sources.resize(keys.size(), model.graph->constant(0));
      for (std::size_t v = 0; v < keys.size(); ++v)
        model.sources[v] = model.sources[v] + read_formula(section, keys[v], scope);
    } else {
      section.fail("", "is not supported; the solver plugins are source and turbulence");
    }
  }
  for (const std::string& name : ini.names("solver-source-terms"))
    ini[name].fail("", "is now [solver-plugin-source]");
}

}  // namespace fluvia::cfd
