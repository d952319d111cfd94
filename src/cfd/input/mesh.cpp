#include "cfd/input/mesh.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"
#include "cfd/element/mapping.hpp"
#include "cfd/element/node_order.hpp"
#include "fluvia/error.hpp"

namespace fluvia::cfd {
namespace {

void gather_elements(Mesh& mesh, const formats::MeshFile& file) {
  int rank = 0;
  for (const formats::ElementBlock& block : file.blocks) {
    if (block.type.dimension() != mesh.dimension) continue;
    const Topology& shape = topology(block.type.shape);
    if (block.type.nodes != std::ssize(Modes::list(shape, block.type.order))) {
      throw InputError(
          {mesh.file},
          fmt::format("element {} lacks its inner nodes; mesh with Mesh.SecondOrderIncomplete = 0",
                      block.numbers[0]));
    }
    auto group = std::ranges::find_if(mesh.groups, [&](const ElementGroup& other) {
      return other.topology == &shape && other.geometric_order == block.type.order;
    });
    if (group == mesh.groups.end())
      group = mesh.groups.insert(group, {&shape, block.type.order, block.type.nodes});
    group->nodes.insert(group->nodes.end(), block.nodes.begin(), block.nodes.end());
    group->numbers.insert(group->numbers.end(), block.numbers.begin(), block.numbers.end());
    for (int e = 0; e < block.size(); ++e) group->ranks.push_back(rank++);
  }
}

void flatten(Mesh& mesh) {
  const double level = mesh.nodes[mesh.groups[0].nodes[0]][2];
  for (const ElementGroup& group : mesh.groups) {
    for (int e = 0; e < group.size(); ++e) {
      const auto nodes = group.element(e);
      const double size = length(mesh.nodes[nodes[1]] - mesh.nodes[nodes[0]]);
      if (std::ranges::all_of(nodes,
                              [&](int n) { return std::abs(mesh.nodes[n][2] - level) <= 1e-6 * size; }))
        continue;
      throw InputError({mesh.file},
                       fmt::format("element {} is not in the x-y plane; if the mesh is of a volume, put that "
                                   "in a physical group named \"fluid\"",
                                   group.numbers[e]));
    }
  }
  for (Point& node : mesh.nodes) node[2] = 0;
}

/// Turns mirrored elements over, by swapping the first two axes.
void orient(const Mesh& mesh, ElementGroup& group) {
  const Mapping mapping(*group.topology, group.geometric_order, 1);
  const Points& lattice = mapping.shape_functions().nodes();
  std::vector<int> images;
  for (const Point& p : lattice) images.push_back(nearest(lattice, {p[1], p[0], p[2]}));
  for (int e = 0; e < group.size(); ++e) {
    if (mapping.central_metric(mesh.coordinates(group, e)).determinant >= 0) continue;
    int* nodes = &group.nodes[static_cast<std::size_t>(e) * group.nodes_each];
    for (int n = 0; n < group.nodes_each; ++n) {
      if (images[n] > n) std::swap(nodes[n], nodes[images[n]]);
    }
  }
}

/// A pyramid's polynomials map its sides to flat triangles only then.
void require_parallelogram_bases(const Mesh& mesh, const ElementGroup& group) {
  for (int e = 0; e < group.size(); ++e) {
    const auto corner = [&](int k) { return mesh.nodes[group.element(e)[k]]; };
    if (length(corner(0) - corner(1) + corner(2) - corner(3)) <= 1e-7 * length(corner(2) - corner(0)))
      continue;
    throw InputError({mesh.file},
                     mesh.describe(group, e) + " is a pyramid whose base is not a parallelogram");
  }
}

void bisect(std::span<int> elements, const Points& centres) {
  if (elements.size() <= 2) return;
  int widest = 0;
  double width = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = std::ranges::minmax(elements, {}, [&](int e) { return centres[e][axis]; });
    if (centres[high][axis] - centres[low][axis] <= width) continue;
    width = centres[high][axis] - centres[low][axis];
    widest = axis;
  }
  std::ranges::sort(elements, {}, [&](int e) { return std::pair(centres[e][widest], e); });
  bisect(elements.first(elements.size() / 2), centres);
  bisect(elements.subspan(elements.size() / 2), centres);
}

/// Orders the elements by recursive bisection, so that a neighbour's data is still in the cache.
void renumber(const Mesh& mesh, ElementGroup& group) {
  Points centres;
  for (int e = 0; e < group.size(); ++e) {
    Points nodes;
    for (const int node : group.element(e)) nodes.push_back(mesh.nodes[node]);
    centres.push_back(centroid(nodes));
  }
  std::vector<int> order(group.size());
  std::iota(order.begin(), order.end(), 0);
  bisect(order, centres);
  ElementGroup sorted{group.topology, group.geometric_order, group.nodes_each};
  for (const int e : order) {
    sorted.nodes.insert(sorted.nodes.end(), group.element(e).begin(), group.element(e).end());
    sorted.numbers.push_back(group.numbers[e]);
    sorted.ranks.push_back(group.ranks[e]);
  }
  group = std::move(sorted);
}

}  // namespace

int Mesh::find_boundary(const std::string& name) const {
  const auto found = std::ranges::find(boundaries, to_lower(name));
  return found == boundaries.end() ? -1 : static_cast<int>(found - boundaries.begin());
}

Dense Mesh::coordinates(const ElementGroup& group, int element) const {
  Dense x(group.nodes_each, 3);
  for (int n = 0; n < x.rows; ++n) std::ranges::copy(nodes[group.element(element)[n]], &x(n, 0));
  return x;
}

std::string Mesh::describe(const Point& point) const {
  return fmt::format("({:.6g}, {:.6g}{})", point[0], point[1],
                     dimension == 3 ? fmt::format(", {:.6g}", point[2]) : "");
}

std::string Mesh::describe(const ElementGroup& group, int element) const {
  return fmt::format("element {} near {}", group.numbers[element],
                     describe(nodes[group.element(element)[0]]));
}

namespace {

Mesh mesh_of(const formats::MeshFile& file, const std::string& name) {
  Mesh mesh{.file = name, .nodes = file.nodes};
  for (const auto& block : file.blocks) mesh.dimension = std::max(mesh.dimension, block.type.dimension());
  if (mesh.dimension < 2) {
    throw InputError(
        {mesh.file},
        "the mesh has no surface or volume elements; put them in a physical group named \"fluid\"");
  }
  gather_elements(mesh, file);
  if (mesh.dimension == 2) flatten(mesh);
  for (ElementGroup& group : mesh.groups) {
    if (group.topology->shape == ElementShape::pyramid) require_parallelogram_bases(mesh, group);
    orient(mesh, group);
    renumber(mesh, group);
  }
  connect(mesh, file);
  return mesh;
}

}  // namespace

Mesh read_mesh(const std::filesystem::path& path) {
  return mesh_of(path.extension() == ".pyfrm" ? read_pyfrm(path) : formats::read_gmsh(path), path.string());
}

Mesh read_mesh(const MeshArrays& arrays) {
  return mesh_of(formats::mesh_from_arrays(arrays, {"mesh"}), "mesh");
}

}  // namespace fluvia::cfd
