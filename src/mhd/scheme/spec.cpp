#include "mhd/scheme/spec.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/derivative.hpp"
#include "expr/emit.hpp"

namespace fluvia::mhd {
namespace {

std::string function_of_position(const std::string& name, const std::string& type, const std::string& body) {
  return fmt::format(
      "template <class Real>\nFLUVIA_FN static {1} {0}([[maybe_unused]] const Array<Real, 3>& x) {{\n"
      "  {1} out;\n{2}  return out;\n}}\n",
      name, type, body);
}

std::string axis_test(const std::string& name, unsigned axes) {
  return fmt::format("FLUVIA_FN static constexpr bool {}(int axis) {{ return ({} >> axis & 1) != 0; }}\n",
                     name, axes);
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
  spec += fmt::format("static constexpr bool centred = {};\n", centred);
  spec += axis_test("active", active) + axis_test("varies", varying);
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
