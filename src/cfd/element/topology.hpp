#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "formats/mesh_file.hpp"

namespace fluvia::cfd {

using formats::ElementShape;
using Point = std::array<double, 3>;
using Points = std::vector<Point>;

inline Point operator+(const Point& a, const Point& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Point operator-(const Point& a, const Point& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Point operator*(double a, const Point& b) { return {a * b[0], a * b[1], a * b[2]}; }
inline double inner(const Point& a, const Point& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
inline double length(const Point& a) { return std::sqrt(inner(a, a)); }
inline Point cross(const Point& a, const Point& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

Point centroid(const Points& points);
/// The index of the point nearest to `target`.
int nearest(const Points& points, const Point& target);

/// A reference element. It spans [-1, 1] along each axis, and its corners are in Gmsh's order.
struct Topology {
  ElementShape shape;
  std::string name;  ///< As in the names of PyFR's sections.
  int dimension;
  Points corners;
  /// The corners round each face. The order is PyFR's, which decides the left side of an interface.
  std::vector<std::vector<int>> faces;

  int face_count() const { return static_cast<int>(faces.size()); }
  const Topology& face(int index) const;
  /// Where points of a face's own reference element lie in this one.
  Points on_face(int index, const Points& points) const;
  /// The outward normal, as long as the face is large beside its own reference element.
  Point normal(int index) const;
  /// How far a point lies outside; negative within.
  double excess(const Point& point) const;
};

const Topology& topology(ElementShape shape);

}  // namespace fluvia::cfd
