#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cfd/element/matrix.hpp"
#include "cfd/element/topology.hpp"

namespace fluvia::cfd {

/// What lies across a face: an element, or a boundary.
struct Neighbour {
  int group = -1;  ///< -1 on a boundary.
  int index = -1;  ///< Of the element, or of the boundary.
  int face = 0;
  bool left = true;             ///< Whether the near side is the interface's left.
  std::array<char, 4> corners;  ///< For each corner of the near face, its place on the far one.
  int owner = -1;  ///< If another rank has the element: that rank, and `index` is that in the whole mesh.
};

/// The elements of one shape and geometric order. None is mirrored, and near ones are near in the list.
struct ElementGroup {
  const Topology* topology;
  int geometric_order;
  int nodes_each;
  std::vector<int> nodes;
  std::vector<long long> numbers;  ///< As in the file.
  std::vector<int> ranks;          ///< The place of each among all the elements of the file.
  std::vector<Neighbour> neighbours;

  int size() const { return static_cast<int>(numbers.size()); }
  std::span<const int> element(int index) const {
    return std::span(nodes).subspan(static_cast<std::size_t>(index) * nodes_each, nodes_each);
  }
  const Neighbour& across(int index, int face) const {
    return neighbours[index * topology->face_count() + face];
  }
};

struct Mesh {
  std::string file;
  int dimension = 0;
  Points nodes;
  std::vector<ElementGroup> groups;
  std::vector<std::string> boundaries;  ///< Their names in lower case, without the periodic ones.

  /// The place of a name among `boundaries`, in any letter case, or -1.
  int find_boundary(const std::string& name) const;
  /// The x, y and z of an element's nodes, a row for each.
  Dense coordinates(const ElementGroup& group, int element) const;
  /// "element 12 near (0.5, 2)".
  std::string describe(const ElementGroup& group, int element) const;
  std::string describe(const Point& point) const;
};

Mesh read_mesh(const std::filesystem::path& path);
Mesh read_mesh(const MeshArrays& arrays);

/// A mesh that PyFR has imported, with its boundaries and periodic pairs named as Gmsh would.
formats::MeshFile read_pyfrm(const std::filesystem::path& path);

/// Fills the neighbours and the boundaries of a mesh from the file's elements of one dimension less.
void connect(Mesh& mesh, const formats::MeshFile& file);

}  // namespace fluvia::cfd
