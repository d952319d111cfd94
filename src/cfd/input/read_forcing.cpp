#include <fmt/core.h>

#include <algorithm>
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
    {"slp-adia-wall", BoundaryKind::slip_wall, "", Velocity::none, ""},
    {"no-slp-adia-wall", BoundaryKind::adiabatic_wall, "", Velocity::none, ""},
    {"no-slp-isot-wall", BoundaryKind::isothermal_wall, "cpTw", Velocity::optional, ""},
    {"sub-in-frv", BoundaryKind::subsonic_inflow, "rho", Velocity::optional, ""},
    {"sub-in-ftpttang", BoundaryKind::total_inflow, "cpTt", Velocity::angles, "pt"},
    {"sub-out-fp", BoundaryKind::subsonic_outflow, "", Velocity::none, "p"},
    {"sup-in-fa", BoundaryKind::supersonic_inflow, "rho", Velocity::required, "p"},
    {"sup-out-fn", BoundaryKind::supersonic_outflow, "", Velocity::none, ""}};

Boundary read_boundary(Section& section, expr::Scope& scope, const Case& model) {
  std::vector<std::string> names;
  for (const BoundaryType& type : boundary_types) names.emplace_back(type.name);
  const BoundaryType& type = boundary_types[section.choice("type", names)];
  if (!model.viscous && section.text("type").starts_with("no-slp"))
    section.fail("type", "needs system = navier-stokes");
  Formulas given(model.variable_count(), model.graph->constant(0));
  if (!type.first.empty()) given.front() = read_formula(section, type.first, scope);
  if (!type.last.empty()) given.back() = read_formula(section, type.last, scope);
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
    refuse_triggers(section);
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
