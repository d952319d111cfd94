#include "cfd/element/operators.hpp"

namespace fluvia::cfd {
namespace {

Dense lift_of_face(const Topology& element, int face, int order, const Basis& basis,
                   const ElementPoints& points) {
  const PointSet& flux = points.faces.at(element.face(face).shape);
  const Modes face_modes(element.face(face), order);
  const Dense at_flux_points = face_modes.at(flux.points);
  const Dense to_face_modes = points.projected_faces ? scale_columns(transpose(at_flux_points), flux.weights)
                                                     : inverse(at_flux_points);
  // A pyramid's modes reach twice the order on its triangles.
  const PointSet rule =
      exact_rule(element.face(face), (element.shape == ElementShape::pyramid ? 3 : 2) * order);
  return basis.project({element.on_face(face, rule.points), rule.weights}) * face_modes.at(rule.points) *
         to_face_modes;
}

}  // namespace

Operators::Operators(const Topology& element, int order, const ElementPoints& points)
    : basis(element, order, points.solution.points),
      first_of_face{0},
      volume_points(points.quadrature.value_or(points.solution).points) {
  for (int face = 0; face < element.face_count(); ++face) {
    for (const Point& point : element.on_face(face, points.faces.at(element.face(face).shape).points)) {
      flux_points.push_back(point);
      face_of.push_back(face);
    }
    first_of_face.push_back(flux_point_count());
    lift = beside(lift, lift_of_face(element, face, order, basis, points));
  }
  Dense integral(1, basis.size());
  integral.values = basis.weights();
  flux_weights = (integral * lift).values;
  to_faces = basis.at(flux_points);
  to_volume = basis.at(volume_points);
  for (int axis = 0; axis < element.dimension; ++axis) {
    std::vector<double> normals;
    for (const int face : face_of) normals.push_back(element.normal(face)[axis]);
    const Dense correction = scale_columns(lift, normals);
    const Dense interior = basis.at(basis.nodes(), axis) - correction * to_faces;
    divergence.push_back(points.quadrature ? interior * basis.project(*points.quadrature) : interior);
    gradient.push_back(beside(interior, correction));
  }
}

}  // namespace fluvia::cfd
