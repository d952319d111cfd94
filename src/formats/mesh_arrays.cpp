#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/mesh_file.hpp"

namespace fluvia::formats {
namespace {

// clang-format off
constexpr std::array<ElementType, 7> straight_elements{{
    {1, ElementShape::line, 1, 2}, {2, ElementShape::triangle, 1, 3}, {3, ElementShape::quadrilateral, 1, 4},
    {4, ElementShape::tetrahedron, 1, 4}, {5, ElementShape::hexahedron, 1, 8}, {6, ElementShape::prism, 1, 6},
    {7, ElementShape::pyramid, 1, 5}}};
// clang-format on

}  // namespace

MeshFile mesh_from_arrays(const MeshArrays& arrays, const Location& where) {
  const std::vector<double>& points = arrays.points;
  if (points.size() % 3 != 0 || !std::ranges::all_of(points, [](double x) { return std::isfinite(x); }))
    throw InputError(where, "each point needs a finite x, y and z");
  MeshFile mesh;
  for (std::size_t k = 0; k < points.size(); k += 3)
    mesh.nodes.push_back({points[k], points[k + 1], points[k + 2]});

  long long number = 0;
  const auto add_group = [&](const std::string& name, int dimension, const MeshArrays::Elements& elements) {
    const auto* const type = std::ranges::find_if(straight_elements, [&](const ElementType& candidate) {
      return candidate.dimension() == dimension && candidate.nodes == elements.corners_of_each;
    });
    if (type == straight_elements.end() || elements.corners.size() % type->nodes != 0)
      throw InputError(
          where, fmt::format("{}: no cell in {}D has {} corners", name, dimension, elements.corners_of_each));
    const auto is_point = [&](int corner) { return corner >= 0 && corner < std::ssize(mesh.nodes); };
    if (!std::ranges::all_of(elements.corners, is_point))
      throw InputError(where,
                       fmt::format("{}: the points count from 0 to {}", name, std::ssize(mesh.nodes) - 1));
    const std::vector<int> tags = {static_cast<int>(mesh.group_names.size()) + 1};
    mesh.group_names[{dimension, tags[0]}] = name;
    for (std::size_t first = 0; first < elements.corners.size(); first += type->nodes)
      mesh.add(*type, tags, ++number, std::span(elements.corners).subspan(first, type->nodes));
  };
  add_group("fluid", arrays.dimension, arrays.cells);
  for (const auto& [name, faces] : arrays.boundaries) add_group(name, arrays.dimension - 1, faces);
  return mesh;
}

}  // namespace fluvia::formats
