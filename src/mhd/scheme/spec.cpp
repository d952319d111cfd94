#include "mhd/scheme/spec.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/derivative.hpp"
#include "expr/emit.hpp"
#include "mhd/kernels/formulas.hpp"

namespace fluvia::mhd {
namespace {

std::string function_of_position(const std::string& name, const std::string& type, const std::string& body) {
  return fmt::format(
      "template <class Real>\nFLUVIA_FN static {1} {0}([[maybe_unused]] const Array<Real, 3>& x) {{\n"
      "  {1} out;\n{2}  return out;\n}}\n",
      name, type, body);
}

/// A function of `parameters` that returns an array of formulas.
std::string array_function(const std::string& name, const std::string& parameters, std::size_t count,
                           const std::string& body) {
  return fmt::format(
      "template <class Real>\nFLUVIA_FN static auto {}({}) {{\n  Array<Real, {}> out{{}};\n{}  return "
      "out;\n}}\n",
      name, parameters, count, body);
}

/// The sources, the sides of formulas, the resistivity and the radius of spheres, as far as the case has
/// them.
std::string formula_functions(const Case& model) {
  const std::string timed = "const Array<Real, 3>& x, Scalar t";
  const std::string with_state =
      fmt::format("{}, const Array<Real, {}>& u", timed, scalar_input + model.scalars.size());
  std::string code;
  if (!model.sources.empty())
    code += array_function("sources", with_state, model.sources.size(), expr::emit("out", model.sources));
  std::string sides;
  for (const auto& [side, values] : model.boundaries)
    sides += fmt::format("if (side == {}) {{\n{}}}\n", side, expr::emit("out", values));
  if (!sides.empty())
    code +=
        array_function("boundary", "int side, " + with_state, primitive_planes + model.scalars.size(), sides);
  if (model.resistivity)
    code += array_function("resistivity", timed, 1, expr::emit("out", {*model.resistivity}));
  if (model.spheres.radii.empty()) return code;
  std::vector<Expr> radius = {model.spheres.radius};
  for (const Expr axis : model.position) radius.push_back(expr::derivative(model.spheres.radius, axis));
  return code + function_of_position("radius", "Array<Real, 4>", expr::emit("out", radius));
}

std::string axis_test(const std::string& name, unsigned axes) {
  return fmt::format("FLUVIA_FN static constexpr bool {}(int axis) {{ return ({} >> axis & 1) != 0; }}\n",
                     name, axes);
}

/// The stretching and the poles.
std::string grid_functions(const Case& model) {
  unsigned stretched = 0;
  unsigned crossed = 0;
  std::vector<expr::Assignment> mapping;
  for (int axis = 0; axis < 3; ++axis) {
    const Axis& along = model.axes[axis];
    if (along.stretch) stretched |= 1U << axis;
    if (along.crosses) crossed |= 1U << axis;
    const Expr place = along.stretch.value_or(model.position[axis]);
    mapping.push_back({fmt::format("out[0][{}]", axis), place});
    mapping.push_back({fmt::format("out[1][{}]", axis), expr::derivative(place, model.position[axis])});
  }
  return axis_test("stretched", stretched) + axis_test("crosses", crossed) +
         fmt::format(
             "FLUVIA_FN static constexpr int azimuth(int axis) {{ return axis == 0 ? {} : axis == 1 ? {} : "
             "{}; }}\n",
             model.axes[0].azimuth, model.axes[1].azimuth, model.axes[2].azimuth) +
         function_of_position("mapping", "Matrix<Real, 2, 3>", expr::emit(mapping));
}

}  // namespace

std::string kernel_spec(const Case& model, device::Precision precision) {
  const Spacetime& spacetime = model.spacetime;
  unsigned active = 0;
  unsigned varying = 0;
  std::vector<expr::Assignment> slopes;
  for (int axis = 0; axis < 3; ++axis) {
    if (!model.axes[axis].active()) continue;
    active |= 1U << axis;
    const std::vector<Expr> along = expr::derivatives(spacetime.terms, model.position[axis]);
    if (std::ranges::all_of(along, [](Expr slope) { return slope.is(0); })) continue;
    varying |= 1U << axis;
    for (int term = 0; term < metric_terms; ++term) {
      slopes.push_back({fmt::format("out[{}][{}]", axis, term), along[term]});
    }
  }
  const auto shape = [&](const std::optional<Expr>& floor) {
    return floor && !floor->value() ? *floor : model.graph->constant(1);
  };
  std::string spec = fmt::format(
      "struct Spec {{\nusing Scalar = {};\nstatic constexpr bool relativistic = {};\n"
      "static constexpr bool curved = {};\nstatic constexpr auto reconstruction = mhd::Reconstruction({});\n"
      "static constexpr int order = {};\n",
      device::scalar_name(precision), model.relativistic, spacetime.curved(),
      static_cast<int>(model.numerics.reconstruction), model.numerics.derivative_order);
  const bool centred =
      model.axes[0].ends[0] == Boundary::axis && std::ranges::count(model.axes[1].ends, Boundary::axis) > 0;
  spec += fmt::format("static constexpr bool centred = {}, valved = {};\n", centred,
                      spacetime.curved() || model.gravity_axes != 0);
  spec += fmt::format(
      "static constexpr bool taub = {}, resistive = {};\nstatic constexpr int scalars = {};\n"
      "static constexpr auto riemann = mhd::Riemann({});\n",
      model.taub, model.resistivity.has_value(), model.scalars.size(),
      static_cast<int>(model.numerics.riemann));
  spec += axis_test("active", active) + axis_test("varies", varying) + grid_functions(model) +
          formula_functions(model);
  spec +=
      function_of_position("floor_shapes", "Array<Real, 2>",
                           expr::emit("out", {shape(model.limits.density), shape(model.limits.pressure)}));
  if (spacetime.curved()) {
    spec +=
        function_of_position("metric", "Array<Real, mhd::metric_terms>", expr::emit("out", spacetime.terms));
    spec += function_of_position("metric_slopes", "Matrix<Real, 3, mhd::metric_terms>", expr::emit(slopes));
  }
  return spec + "};";
}

}  // namespace fluvia::mhd
