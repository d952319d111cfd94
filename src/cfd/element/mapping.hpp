#pragma once

#include <optional>

#include "cfd/element/basis.hpp"

namespace fluvia::cfd {

/// The geometry of an element at one point.
struct Metric {
  std::array<Point, 3> cofactors{};  ///< The determinant times the gradient of each reference coordinate.
  double determinant = 0;

  /// The normal of a face, as long as the face is large, from that on the reference element.
  Point normal(const Point& reference) const {
    return reference[0] * cofactors[0] + reference[1] * cofactors[1] + reference[2] * cofactors[2];
  }
};

/// The map from a reference element to elements of one shape and geometric order. `nodes` holds the x, y
/// and z of one element's nodes, a row for each, in Gmsh's order.
class Mapping {
 public:
  /// Points of the reference element, made ready for use on many elements.
  struct Sites {
    Dense from_nodes;
    Dense from_lattice;
  };

  /// The metric is a polynomial of the solution's `order`.
  Mapping(const Topology& element, int geometric_order, int order);

  const Basis& shape_functions() const { return shape_; }
  Sites sites(const Points& points) const { return {shape_.at(points), lattice_.at(points)}; }
  static Points positions(const Sites& sites, const Dense& nodes);
  std::vector<Metric> metrics(const Sites& sites, const Dense& nodes) const;
  Metric central_metric(const Dense& nodes) const;
  /// Whether the Jacobian is positive where `slopes` give the shape functions' derivatives along each axis.
  static bool keeps_orientation(const std::vector<Dense>& slopes, const Dense& nodes);
  bool is_affine(const Dense& nodes) const;
  /// The reference point that the map takes to `target`, if Newton's method finds it.
  std::optional<Point> invert(const Dense& nodes, const Point& target) const;

 private:
  Dense lattice_metrics(const Dense& nodes) const;

  int dimension_;
  Point centre_;
  Basis shape_;
  Basis lattice_;
  Dense to_lattice_;
  std::vector<Dense> lattice_slopes_;
  Dense central_;  ///< The value at the centre, then the derivative along each axis.
};

}  // namespace fluvia::cfd
