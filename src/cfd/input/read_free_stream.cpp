#include <algorithm>

#include "cfd/input/reader.hpp"

namespace fluvia::cfd {
namespace {

/// The density, velocity and pressure of the first far field that is uniform and moves, if there is one.
std::vector<std::optional<double>> far_field_of(const Case& model) {
  std::vector<std::optional<double>> state(model.variable_count());
  for (const Boundary& boundary : model.boundaries) {
    const Formulas& given = boundary.given;
    if (boundary.kind != BoundaryKind::characteristic && boundary.kind != BoundaryKind::supersonic_inflow)
      continue;
    if (!std::ranges::all_of(given, [](expr::Expr formula) { return formula.value().has_value(); })) continue;
    if (std::all_of(given.begin() + 1, given.end() - 1, [](expr::Expr speed) { return speed.is(0); }))
      continue;
    std::ranges::transform(given, state.begin(), &expr::Expr::value);
    break;
  }
  return state;
}

/// Lift is across the stream, and by default across the z axis too.
Point read_lift_axis(Section& section, const Point& drag_axis, int dimension) {
  Point up = cross({0, 0, 1}, drag_axis);
  if (length(up) == 0) up = {0, 1, 0};
  if (section.has("lift-axis")) {
    up = {};
    std::ranges::copy(section.tuples("lift-axis", dimension)[0], up.begin());
  }
  up = up - inner(up, drag_axis) * drag_axis;
  if (length(up) < 1e-9) section.fail("lift-axis", "must lie across the stream");
  return (1 / length(up)) * up;
}

}  // namespace

void read_free_stream(Ini& ini, Case& model) {
  const std::vector<std::optional<double>> state = far_field_of(model);
  if (!state[0] && ini.names("reference").empty()) return;
  Section& section = ini["reference"];
  expr::Scope scope = make_scope(ini, model, false);
  const auto constant = [&](const std::string& key, std::optional<double> fallback) {
    return fallback && !section.has(key) ? *fallback : scope.number(section.text(key), section.where(key));
  };
  FreeStream stream{.density = constant("rho", state.front()),
                    .pressure = constant("p", state.back()),
                    .area = constant("area", 1)};
  for (int d = 0; d < model.mesh.dimension; ++d)
    stream.velocity[d] = constant({"uvw"[d]}, state[d + 1].value_or(0));
  if (stream.dynamic_pressure() <= 0 || stream.area <= 0) {
    if (section.keys().empty()) return;
    section.fail("", "needs a density, a speed and an area above 0");
  }
  stream.lift_axis = read_lift_axis(section, stream.drag_axis(), model.mesh.dimension);
  model.free_stream = stream;
}

}  // namespace fluvia::cfd
