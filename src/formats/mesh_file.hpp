#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "fluvia/data.hpp"
#include "fluvia/error.hpp"

namespace fluvia::formats {

enum class ElementShape { point, line, triangle, quadrilateral, tetrahedron, hexahedron, prism, pyramid };

struct ElementType {
  int gmsh_number;
  ElementShape shape;
  int order;
  int nodes;  ///< Fewer than the order implies in an incomplete (serendipity) element.

  int dimension() const {
    return shape >= ElementShape::tetrahedron ? 3 : std::min(static_cast<int>(shape), 2);
  }
};

/// Elements that follow each other in the file and share their type and their physical groups.
struct ElementBlock {
  ElementType type;
  std::vector<int> groups;         ///< Physical tags, or Triangle's boundary marker. None if untagged.
  std::vector<long long> numbers;  ///< As the file numbers the elements, for messages.
  std::vector<int> nodes;          ///< Indices into `MeshFile::nodes`, in Gmsh's order: corners first.

  int size() const { return static_cast<int>(numbers.size()); }
  std::span<const int> element(int index) const {
    return std::span(nodes).subspan(static_cast<std::size_t>(index) * type.nodes, type.nodes);
  }
};

/// A mesh as its file holds it. Nothing is known of the elements' orientation.
struct MeshFile {
  std::vector<std::array<double, 3>> nodes;
  std::vector<ElementBlock> blocks;
  std::map<std::pair<int, int>, std::string> group_names;  ///< By dimension and physical tag.

  /// A physical group's name, or else its tag.
  std::string group_name(int dimension, int tag) const;

  /// Appends an element, in a new block if it does not fit the last.
  void add(const ElementType& type, const std::vector<int>& groups, long long number,
           std::span<const int> element);
};

/// Reads Gmsh's formats 2.2 and 4.1, as text or binary, and also packed by xz or gzip. An element that
/// format 2.2 repeats for each of its physical groups comes once.
MeshFile read_gmsh(const std::filesystem::path& path);

/// A program's mesh, as if it had been read. Its cells are the group "fluid".
MeshFile mesh_from_arrays(const MeshArrays& arrays, const Location& where);

/// The files of a mesh made by Shewchuk's Triangle: .node, .ele and, if there is one, .edge or else .poly.
/// `path` is any of them, or their common stem.
std::vector<std::filesystem::path> triangle_files(const std::filesystem::path& path);

/// Reads those files. A node's first attribute is its z, and an edge's marker its group.
MeshFile read_triangle(const std::filesystem::path& path);

}  // namespace fluvia::formats
