#pragma once

#include <map>
#include <optional>

#include "cfd/element/basis.hpp"

namespace fluvia::cfd {

/// The point sets that a case names for one kind of element.
struct ElementPoints {
  PointSet solution;
  std::optional<PointSet> quadrature;      ///< Where the flux is evaluated, if it is anti-aliased.
  std::map<ElementShape, PointSet> faces;  ///< The flux points on each kind of face.
  bool projected_faces = false;            ///< The flux points are a rule that anti-aliases the common flux.
};

/// The matrices of flux reconstruction (Huynh, AIAA 2007-4079) on a reference element, with the correction
/// functions that give the discontinuous Galerkin method.
struct Operators {
  Operators(const Topology& element, int order, const ElementPoints& points);

  int flux_point_count() const { return static_cast<int>(flux_points.size()); }

  Basis basis;
  Points flux_points;
  std::vector<int> face_of;          ///< For each flux point.
  std::vector<int> first_of_face;    ///< The first flux point of each face, and then their count.
  std::vector<double> flux_weights;  ///< What a unit flux at each flux point takes out of the element.
  Points volume_points;              ///< Where the flux is evaluated.

  Dense to_faces;
  Dense to_volume;
  /// Takes the common normal flux at the flux points to its share of the divergence.
  Dense lift;
  /// For each axis: takes the flux at the volume points to its share of the divergence.
  std::vector<Dense> divergence;
  /// For each axis: takes the solution, followed by its common values at the flux points, to its derivative.
  std::vector<Dense> gradient;
};

}  // namespace fluvia::cfd
