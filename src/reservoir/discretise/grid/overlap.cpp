#include "reservoir/discretise/grid/overlap.hpp"

#include <algorithm>

namespace fluvia::reservoir {
namespace {

/// A point between two pillars: the share of the way from the first to the second, and the depth.
struct Vertex {
  double across;
  double depth;
};

struct Polygon {
  std::array<Vertex, 12> vertices;
  int count = 0;
};

/// Keeps what lies below (`sign` 1) or above (-1) an edge (Sutherland and Hodgman, 1974).
Polygon clip(const Polygon& polygon, const std::array<double, 2>& edge, double sign) {
  const auto height = [&](const Vertex& v) {
    return sign * (v.depth - ((1 - v.across) * edge[0] + v.across * edge[1]));
  };
  Polygon kept;
  for (int at = 0; at < polygon.count; ++at) {
    const Vertex& from = polygon.vertices[at];
    const Vertex& to = polygon.vertices[(at + 1) % polygon.count];
    const double start = height(from);
    const double end = height(to);
    if (start >= 0) kept.vertices[kept.count++] = from;
    if (start * end >= 0) continue;
    const double share = start / (start - end);
    kept.vertices[kept.count++] = {from.across + share * (to.across - from.across),
                                   from.depth + share * (to.depth - from.depth)};
  }
  return kept;
}

}  // namespace

Point shared_area(const Mesh& mesh, const std::array<std::array<int, 2>, 2>& pillars, const Side& a,
                  const Side& b) {
  const auto apart = [](const Side& upper, const Side& lower) {
    return upper.bottom[0] <= lower.top[0] && upper.bottom[1] <= lower.top[1];
  };
  if (apart(a, b) || apart(b, a) || apart(a, a) || apart(b, b)) return {};
  Polygon polygon{{{{0, a.top[0]}, {1, a.top[1]}, {1, a.bottom[1]}, {0, a.bottom[0]}}}, 4};
  polygon = clip(clip(polygon, b.top, 1), b.bottom, -1);
  if (polygon.count < 3) return {};

  const auto place = [&](int at) {
    const auto [across, depth] = polygon.vertices[at];
    return (1 - across) * mesh.on_pillar(pillars[0][0], pillars[0][1], depth) +
           across * mesh.on_pillar(pillars[1][0], pillars[1][1], depth);
  };
  const Point origin = place(0);
  Point last = place(1) - origin;
  Point area;
  for (int at = 2; at < polygon.count; ++at) {
    const Point next = place(at) - origin;
    area = area + 0.5 * cross(last, next);
    last = next;
  }
  return area;
}

}  // namespace fluvia::reservoir
