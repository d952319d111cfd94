#include "flood/input/triangle_mesh.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace fluvia::flood {
namespace {

using formats::ElementShape;

struct Edge {
  std::pair<int, int> nodes;  ///< From and to.
  Face face;
};

/// Returns the numbers that the file gives the triangles.
std::vector<long long> take_triangles(const formats::MeshFile& file, const Location& where,
                                      TriangleMesh& mesh) {
  std::vector<long long> numbers;
  for (const formats::ElementBlock& block : file.blocks) {
    for (int k = 0; k < block.size() && block.type.dimension() >= 2; ++k) {
      if (block.type.shape != ElementShape::triangle) {
        throw InputError(where, fmt::format("element {} is no triangle; mesh a surface, without recombining",
                                            block.numbers[k]));
      }
      const auto nodes = block.element(k);
      const Point a = mesh.nodes[nodes[1]] - mesh.nodes[nodes[0]];
      const Point b = mesh.nodes[nodes[2]] - mesh.nodes[nodes[0]];
      if (!(std::abs(cross(a, b)) > 1e-10 * a.length() * b.length())) {
        throw InputError(where, fmt::format("element {} has no area when seen from above", block.numbers[k]));
      }
      const bool mirrored = cross(a, b) < 0;
      mesh.corners.push_back({nodes[0], nodes[mirrored ? 2 : 1], nodes[mirrored ? 1 : 2]});
      numbers.push_back(block.numbers[k]);
    }
  }
  if (numbers.empty()) {
    throw InputError(where, "the mesh has no triangles; in Gmsh, put the surface in a physical group too");
  }
  return numbers;
}

/// Two anticlockwise triangles that run along an edge the same way lie on the same side of it.
void refuse_folds(const std::vector<Edge>& edges, const std::vector<long long>& numbers,
                  const Location& where) {
  std::map<int, std::vector<int>> overlaps;
  for (std::size_t k = 1; k < edges.size(); ++k) {
    if (edges[k].nodes != edges[k - 1].nodes) continue;
    overlaps[edges[k].face.cell].push_back(edges[k - 1].face.cell);
    overlaps[edges[k - 1].face.cell].push_back(edges[k].face.cell);
  }
  if (overlaps.empty()) return;
  const auto worst = std::ranges::max_element(overlaps, {}, [](const auto& o) { return o.second.size(); });
  throw InputError(where, fmt::format("element {} is tangled: it overlaps element {}", numbers[worst->first],
                                      numbers[worst->second.front()]));
}

}  // namespace

TriangleMesh connect_triangles(const formats::MeshFile& file, const Location& where) {
  TriangleMesh mesh;
  for (const auto& [x, y, z] : file.nodes) {
    mesh.nodes.push_back({x, y});
    mesh.elevations.push_back(z);
  }
  const std::vector<long long> numbers = take_triangles(file, where, mesh);
  std::vector<Edge> edges;
  for (int cell = 0; cell < std::ssize(mesh.corners); ++cell) {
    for (int side = 0; side < 3; ++side) {
      edges.push_back({{mesh.corners[cell][side], mesh.corners[cell][(side + 1) % 3]}, {cell, side}});
    }
  }
  std::ranges::sort(edges, {}, &Edge::nodes);
  refuse_folds(edges, numbers, where);
  const auto find = [&](int from, int to) -> const Face* {
    const auto found = std::ranges::lower_bound(edges, std::pair(from, to), {}, &Edge::nodes);
    return found != edges.end() && found->nodes == std::pair(from, to) ? &found->face : nullptr;
  };
  mesh.neighbours.resize(mesh.corners.size());
  for (const auto& [nodes, face] : edges) {
    const Face* twin = find(nodes.second, nodes.first);
    mesh.neighbours[face.cell][face.side] = twin != nullptr ? twin->cell : -1;
  }
  for (const formats::ElementBlock& block : file.blocks) {
    for (int k = 0; k < block.size() && block.type.shape == ElementShape::line; ++k) {
      const Face* along = find(block.element(k)[0], block.element(k)[1]);
      const Face* against = find(block.element(k)[1], block.element(k)[0]);
      for (const int tag : block.groups) {
        EdgeGroup& group = mesh.groups[tag];
        group.name = file.group_name(1, tag);
        if ((along == nullptr) != (against == nullptr)) group.faces.push_back(along ? *along : *against);
      }
    }
  }
  return mesh;
}

}  // namespace fluvia::flood
