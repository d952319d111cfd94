#include "cfd/element/node_order.hpp"

#include <map>

namespace fluvia::cfd {
namespace {

using enum ElementShape;
using Lists = std::vector<std::vector<int>>;

/// Both programs list the corners, then the nodes within each edge, within each face, and inside.
struct Numbering {
  Lists edges;
  Lists faces;
};
using Numberings = std::map<ElementShape, Numbering>;

const Numberings gmsh = {
    {line, {{{0, 1}}, {}}},
    {triangle, {{{0, 1}, {1, 2}, {2, 0}}, {}}},
    {quadrilateral, {{{0, 1}, {1, 2}, {2, 3}, {3, 0}}, {}}},
    {tetrahedron,
     {{{0, 1}, {1, 2}, {2, 0}, {3, 0}, {3, 2}, {3, 1}}, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {3, 1, 2}}}},
    {hexahedron,
     {{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 5}, {2, 3}, {2, 6}, {3, 7}, {4, 5}, {4, 7}, {5, 6}, {6, 7}},
      {{0, 3, 2, 1}, {0, 1, 5, 4}, {0, 4, 7, 3}, {1, 2, 6, 5}, {2, 3, 7, 6}, {4, 5, 6, 7}}}},
    {prism,
     {{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {1, 4}, {2, 5}, {3, 4}, {3, 5}, {4, 5}},
      {{0, 2, 1}, {3, 4, 5}, {0, 1, 4, 3}, {0, 3, 5, 2}, {1, 2, 5, 4}}}},
    {pyramid,
     {{{0, 1}, {0, 3}, {0, 4}, {1, 2}, {1, 4}, {2, 3}, {2, 4}, {3, 4}},
      {{0, 1, 4}, {3, 0, 4}, {1, 2, 4}, {2, 3, 4}, {0, 3, 2, 1}}}}};

const Numberings vtk = {
    {line, {{{0, 1}}, {}}},
    {triangle, {{{0, 1}, {1, 2}, {2, 0}}, {}}},
    {quadrilateral, {{{0, 1}, {1, 2}, {3, 2}, {0, 3}}, {{0, 1, 2, 3}}}},
    {tetrahedron,
     {{{0, 1}, {1, 2}, {2, 0}, {0, 3}, {1, 3}, {2, 3}}, {{0, 1, 3}, {2, 3, 1}, {0, 3, 2}, {0, 2, 1}}}},
    {hexahedron,
     {{{0, 1}, {1, 2}, {3, 2}, {0, 3}, {4, 5}, {5, 6}, {7, 6}, {4, 7}, {0, 4}, {1, 5}, {3, 7}, {2, 6}},
      {{0, 3, 7, 4}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 2, 6, 7}, {0, 1, 2, 3}, {4, 5, 6, 7}}}},
    {prism,
     {{{0, 1}, {1, 2}, {2, 0}, {3, 4}, {4, 5}, {5, 3}, {0, 3}, {1, 4}, {2, 5}},
      {{0, 1, 2}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}}}};

void append(Points& to, const Points& more) { to.insert(to.end(), more.begin(), more.end()); }

Points pick(const Points& corners, const std::vector<int>& indices) {
  Points picked;
  for (const int index : indices) picked.push_back(corners[index]);
  return picked;
}

Points corners_and_edges(const Numbering& numbering, const Points& corners, int order) {
  Points nodes = corners;
  for (const auto& edge : numbering.edges) {
    const Point step = (1.0 / order) * (corners[edge[1]] - corners[edge[0]]);
    for (int i = 1; i < order; ++i) nodes.push_back(corners[edge[0]] + i * step);
  }
  return nodes;
}

Points nested(const Numberings& style, ElementShape shape, const Points& corners, int order);

/// The inner nodes, which form a smaller element of the same shape.
Points nested_inside(const Numberings& style, ElementShape shape, const Points& corners, int order) {
  Points inset = corners;
  for (const auto& edge : style.at(shape).edges) {
    const Point step = (1.0 / order) * (corners[edge[1]] - corners[edge[0]]);
    const bool apex = shape == pyramid && edge[1] == 4;
    inset[edge[0]] = inset[edge[0]] + step;
    inset[edge[1]] = inset[edge[1]] - (apex ? 0.5 : 1) * step;
  }
  if (shape != prism) {
    const int lost = shape == tetrahedron ? 4 : shape == triangle || shape == pyramid ? 3 : 2;
    return nested(style, shape, inset, order - lost);
  }
  Points nodes;
  for (const Point& foot : nested(style, triangle, pick(inset, {0, 1, 2}), order - 3)) {
    append(nodes, nested(style, line, {foot, foot + (inset[3] - inset[0])}, order - 2));
  }
  return nodes;
}

Points nested(const Numberings& style, ElementShape shape, const Points& corners, int order) {
  if (order <= 0) return order == 0 ? Points{centroid(corners)} : Points{};
  Points nodes = corners_and_edges(style.at(shape), corners, order);
  for (const auto& face : style.at(shape).faces) {
    append(nodes,
           nested_inside(style, face.size() == 3 ? triangle : quadrilateral, pick(corners, face), order));
  }
  if (shape != line) append(nodes, nested_inside(style, shape, corners, order));
  return nodes;
}

/// The inner nodes of a triangle or a quadrilateral, row by row.
Points rows_inside(const Points& corners, int order, const Point& shift = {}) {
  const Point along = (1.0 / order) * (corners[1] - corners[0]);
  const Point across = (1.0 / order) * (corners.back() - corners[0]);
  Points nodes;
  for (int j = 1; j < order; ++j) {
    for (int i = 1; i < order - (corners.size() == 3 ? j : 0); ++i) {
      nodes.push_back(corners[0] + shift + i * along + j * across);
    }
  }
  return nodes;
}

}  // namespace

Points gmsh_nodes(const Topology& element, int order) {
  return nested(gmsh, element.shape, element.corners, order);
}

Points vtk_nodes(const Topology& element, int order) {
  const Points& corners = element.corners;
  if (element.shape == triangle || element.shape == tetrahedron)
    return nested(vtk, element.shape, corners, order);
  Points nodes = corners_and_edges(vtk.at(element.shape), corners, order);
  for (const auto& face : vtk.at(element.shape).faces) append(nodes, rows_inside(pick(corners, face), order));
  for (int k = 1; element.dimension == 3 && k < order; ++k) {
    append(nodes, rows_inside(pick(corners, element.faces[0]), order, {0, 0, 2.0 * k / order}));
  }
  return nodes;
}

}  // namespace fluvia::cfd
