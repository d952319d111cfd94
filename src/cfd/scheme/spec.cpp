#include "cfd/scheme/spec.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/text.hpp"
#include "expr/emit.hpp"

namespace fluvia::cfd {
namespace {

std::string member(const char* name, int value) {
  return fmt::format("static constexpr int {} = {};\n", name, value);
}
std::string member(const char* name, bool value) {
  return fmt::format("static constexpr bool {} = {};\n", name, value);
}
std::string member(const char* name, double value) {
  return fmt::format("static constexpr Scalar {} = {};\n", name, expr::emit_constant(value));
}

std::string constants(const std::vector<double>& values) {
  std::vector<std::string> words;
  for (const double value : values) words.push_back(expr::emit_constant(value));
  return join(words, ", ");
}

std::string opening(const Case& model, const Layout& layout, device::Precision precision) {
  const Gas<double>& gas = model.gas;
  return fmt::format(
             "struct Spec {{\nusing Scalar = {};\nstatic constexpr auto riemann = cfd::Riemann({});\n"
             "FLUVIA_FN static constexpr cfd::Gas<Scalar> gas() {{ return {{{}}}; }}\n",
             device::scalar_name(precision), static_cast<int>(model.riemann),
             constants(
                 {gas.gamma, gas.viscosity, gas.prandtl, gas.reference_enthalpy, gas.sutherland_enthalpy})) +
         member("dimension", model.mesh.dimension) + member("variables", model.variable_count()) +
         member("block", layout.block) + member("trace_width", layout.trace_width) +
         member("viscous", model.viscous) + member("filtered", model.filter.has_value()) +
         member("ldg_beta", model.ldg_beta) + member("ldg_tau", model.ldg_tau);
}

std::string eddy_source(const Case& model) {
  const Turbulence& slab = *model.turbulence;
  const Formulas& x = model.variables.position;
  Formulas in_slab;
  for (const Point& axis : slab.axes) {
    in_slab.push_back(axis[0] * (x[0] - slab.centre[0]) + axis[1] * (x[1] - slab.centre[1]) +
                      axis[2] * (x[2] - slab.centre[2]));
  }
  // Scales the truncated Gaussian to a mean square of 1.
  const double norm = std::sqrt(2 * std::numbers::inv_sqrtpi / (slab.sigma * std::erf(1 / slab.sigma)));
  return fmt::format(
      "{{\n  Array<Real, 3> in_slab;\n{}  cfd::EddyForcing<Scalar>{{{}}}.add(source, in_slab, u[0], "
      "eddies);\n}}\n",
      expr::emit("in_slab", in_slab),
      constants({slab.radius, 0.5 / square(slab.sigma * slab.radius),
                 slab.intensity / 100 * slab.speed * std::pow(norm, 3), slab.speed / slab.radius,
                 (model.gas.gamma - 1) * square(slab.mach) * slab.density / slab.speed}));
}

std::string sources(const Case& model) {
  return member("forced", !model.sources.empty() || model.turbulence) +
         "template <class Real>\nFLUVIA_FN static void add_sources(Array<Real, variables>& source, const "
         "Array<Real, dimension>& x, "
         "Scalar t, const Array<Real, variables>& u, View<Scalar> eddies) {\n" +
         expr::emit("source", model.sources) + (model.turbulence ? eddy_source(model) : "") + "}\n";
}

/// Where the faces' corrections are independent, each axis has its own piece, which makes the pieces sparse.
std::vector<Dense> lift_pieces(const Topology& element, const Operators& operators) {
  const bool tensor =
      element.shape == ElementShape::quadrilateral || element.shape == ElementShape::hexahedron;
  if (!tensor && element.shape != ElementShape::prism) return {operators.lift};
  std::vector<Dense> pieces;
  for (int axis = tensor ? 0 : 1; axis < element.dimension; ++axis) {
    std::vector<double> chosen;
    for (const int face : operators.face_of) {
      const Point normal = element.normal(face);
      chosen.push_back((!tensor && axis == 1 ? normal[2] == 0 : normal[axis] != 0) ? 1 : 0);
    }
    pieces.push_back(scale_columns(operators.lift, chosen));
  }
  return pieces;
}

void add_filter(OperatorCode& spec, const EntropyFilter& filter, const Operators& operators) {
  const Basis& basis = operators.basis;
  std::vector<int> ranks;
  for (const Modes::Degrees& degrees : basis.modes().degrees()) ranks.push_back(basis.modes().rank(degrees));
  Points points = basis.nodes();
  points.insert(points.end(), operators.flux_points.begin(), operators.flux_points.end());
  spec.add_indices("mode_ranks", ranks);
  spec.add_numbers("to_modes", basis.to_modes().values);
  spec.add_numbers("from_modes", basis.modes().at(points).values);
  spec.add_numbers("face_values", operators.to_faces.values);
  spec.add_numbers("weights", basis.weights());
  spec.code +=
      member("least_density", filter.least_density) + member("least_pressure", filter.least_pressure) +
      member("entropy_tolerance", filter.entropy_tolerance) + member("filter_tolerance", filter.tolerance) +
      member("filter_iterations", filter.iterations) + member("linear_filter", filter.linear);
}

void add_sensor(OperatorCode& spec, const Case& model, const Topology& element, const Basis& basis) {
  const auto lower = Modes::list(element, model.order - 1);
  std::vector<int> ranks;
  for (const Modes::Degrees& degrees : basis.modes().degrees())
    ranks.push_back(std::ranges::count(lower, degrees) > 0 ? 0 : model.order);
  spec.add_indices("mode_ranks", ranks);
  spec.add_numbers("to_modes", basis.to_modes().values);
  const ArtificialViscosity& viscosity = *model.artificial_viscosity;
  const double threshold = std::log10(viscosity.smoothness / std::pow(model.order, 4));
  spec.code += member("most_viscosity", viscosity.most) + member("sensor_threshold", threshold) +
               member("sensor_width", viscosity.width);
}

}  // namespace

std::string shared_spec(const Case& model, const Layout& layout, device::Precision precision) {
  std::string code =
      opening(model, layout, precision) +
      "FLUVIA_FN static cfd::BoundaryKind boundary(int index, const Array<Scalar, dimension>& x, Scalar t, "
      "View<Scalar> controls, Array<Scalar, variables>& given) {\n";
  for (std::size_t b = 0; b < model.boundaries.size(); ++b) {
    code += fmt::format("if (index == {}) {{\n{}  return cfd::BoundaryKind({});\n}}\n", b,
                        expr::emit("given", model.boundaries[b].given),
                        static_cast<int>(model.boundaries[b].kind));
  }
  return code + "return cfd::BoundaryKind::supersonic_outflow;\n}\n};";
}

OperatorCode group_spec(const Case& model, const Layout& layout, device::Precision precision, int group) {
  const Topology& element = *model.mesh.groups[group].topology;
  const Discretisation& method = model.groups[group];
  const Operators& operators = method.operators;
  OperatorCode spec{opening(model, layout, precision) + member("order", model.order) +
                    member("points", operators.basis.size()) +
                    member("flux_points", operators.flux_point_count()) +
                    member("volume_points", static_cast<int>(operators.volume_points.size())) +
                    member("faces", element.face_count()) + member("affine", method.affine) +
                    member("anti_aliased", method.points.quadrature.has_value()) +
                    member("bounded", !model.mesh.boundaries.empty()) +
                    member("artificial_viscosity", model.artificial_viscosity.has_value()) +
                    member("scratch_rows", layout.scratch_rows[group]) +
                    member("scratch_fits", layout.scratch_fits) + sources(model)};
  spec.add_indices("face_of", operators.face_of);
  spec.add_operator("ToFaces", {operators.to_faces});
  spec.add_operator("Lift", lift_pieces(element, operators));
  spec.add_operator("Divergence", operators.divergence);
  if (method.points.quadrature) spec.add_operator("ToVolume", {operators.to_volume});
  if (model.viscous) spec.add_operator("Gradient", operators.gradient);
  if (model.filter) add_filter(spec, *model.filter, operators);
  if (model.artificial_viscosity) add_sensor(spec, model, element, operators.basis);
  spec.code += "};";
  return spec;
}

}  // namespace fluvia::cfd
