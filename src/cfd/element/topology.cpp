#include "cfd/element/topology.hpp"

#include <algorithm>

namespace fluvia::cfd {

Point centroid(const Points& points) {
  Point sum{};
  for (const Point& point : points) sum = sum + point;
  return (1.0 / static_cast<double>(points.size())) * sum;
}

int nearest(const Points& points, const Point& target) {
  const auto distance = [&](const Point& point) { return length(point - target); };
  return static_cast<int>(std::ranges::min_element(points, {}, distance) - points.begin());
}

const Topology& topology(ElementShape shape) {
  using enum ElementShape;
  static const std::vector<Topology> all = {
      {line, "line", 1, {{-1, 0, 0}, {1, 0, 0}}, {}},
      {triangle, "tri", 2, {{-1, -1, 0}, {1, -1, 0}, {-1, 1, 0}}, {{0, 1}, {1, 2}, {0, 2}}},
      {quadrilateral,
       "quad",
       2,
       {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
       {{0, 1}, {1, 2}, {3, 2}, {0, 3}}},
      {tetrahedron,
       "tet",
       3,
       {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}},
       {{0, 1, 2}, {0, 1, 3}, {0, 2, 3}, {1, 2, 3}}},
      {hexahedron,
       "hex",
       3,
       {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {1, 1, 1}, {-1, 1, 1}},
       {{0, 1, 2, 3}, {0, 1, 5, 4}, {1, 2, 6, 5}, {3, 2, 6, 7}, {0, 3, 7, 4}, {4, 5, 6, 7}}},
      {prism,
       "pri",
       3,
       {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}, {1, -1, 1}, {-1, 1, 1}},
       {{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {0, 2, 5, 3}}},
      {pyramid,
       "pyr",
       3,
       {{-1, -1, -1}, {1, -1, -1}, {1, 1, -1}, {-1, 1, -1}, {0, 0, 1}},
       {{0, 1, 2, 3}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {0, 3, 4}}}};
  return *std::ranges::find(all, shape, &Topology::shape);
}

const Topology& Topology::face(int index) const {
  using enum ElementShape;
  return topology(dimension == 2 ? line : faces[index].size() == 3 ? triangle : quadrilateral);
}

Points Topology::on_face(int index, const Points& points) const {
  const Point& origin = corners[faces[index][0]];
  const Point along = corners[faces[index][1]] - origin;
  const Point across = dimension == 3 ? corners[faces[index].back()] - origin : Point{};
  Points placed;
  for (const Point& p : points) placed.push_back(origin + (p[0] + 1) / 2 * along + (p[1] + 1) / 2 * across);
  return placed;
}

Point Topology::normal(int index) const {
  const Point& origin = corners[faces[index][0]];
  const Point along = 0.5 * (corners[faces[index][1]] - origin);
  const Point across = dimension == 3 ? 0.5 * (corners[faces[index].back()] - origin) : Point{0, 0, 1};
  const Point either = cross(along, across);
  return inner(either, origin - centroid(corners)) > 0 ? either : -1 * either;
}

double Topology::excess(const Point& point) const {
  double most = -2;
  for (int f = 0; f < face_count(); ++f)
    most = std::max(most, inner(normal(f), point - corners[faces[f][0]]));
  return most;
}

}  // namespace fluvia::cfd
