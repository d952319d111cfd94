#include <fmt/core.h>

#include <cmath>
#include <cstdint>
#include <unordered_map>

#include "base/files.hpp"
#include "base/text_file.hpp"
#include "formats/compressed.hpp"
#include "formats/mesh_file.hpp"
#include "formats/word_reader.hpp"

namespace fluvia::formats {
namespace {

using enum ElementShape;

int complete_nodes(ElementShape shape, int order) {
  const int n = order + 1;
  switch (shape) {
    case point: return 1;
    case line: return n;
    case triangle: return n * (n + 1) / 2;
    case quadrilateral: return n * n;
    case tetrahedron: return n * (n + 1) * (n + 2) / 6;
    case hexahedron: return n * n * n;
    case prism: return n * n * (n + 1) / 2;
    case pyramid: return n * (n + 1) * (2 * n + 1) / 6;
  }
  return 0;
}

std::map<int, ElementType> element_types() {
  struct Family {
    ElementShape shape;
    int corners;
    int edges;
    std::vector<int> complete;    ///< Gmsh's numbers from order 1 on.
    std::vector<int> incomplete;  ///< From order 2 on, with nodes on the edges only.
  };
  const std::vector<Family> families = {
      {point, 1, 0, {15}, {}},
      {line, 2, 1, {1, 8, 26, 27, 28, 62, 63, 64, 65, 66}, {}},
      {triangle, 3, 3, {2, 9, 21, 23, 25, 42, 43, 44, 45, 46}, {9, 20, 22, 24, 52, 53, 54, 55, 56}},
      {quadrilateral, 4, 4, {3, 10, 36, 37, 38, 47, 48, 49, 50, 51}, {16, 39, 40, 41, 57, 58, 59, 60, 61}},
      {tetrahedron, 4, 6, {4, 11, 29, 30, 31, 71, 72, 73, 74, 75}, {11, 137, 32, 33, 79, 80, 81, 82, 83}},
      {hexahedron, 8, 12, {5, 12, 92, 93, 94, 95, 96, 97, 98}, {17, 99, 100, 101, 102, 103, 104, 105}},
      {prism, 6, 9, {6, 13, 90, 91, 106, 107, 108, 109, 110}, {18, 111, 112, 113, 114, 115, 116, 117}},
      {pyramid, 5, 8, {7, 14, 118, 119, 120, 121, 122, 123, 124}, {19, 125, 126, 127, 128, 129, 130, 131}}};
  std::map<int, ElementType> types;
  for (const auto& [shape, corners, edges, complete, incomplete] : families) {
    for (int order = 1; const int number : complete) {
      types[number] = {number, shape, order, complete_nodes(shape, order)};
      ++order;
    }
    for (int order = 2; const int number : incomplete) {
      types[number] = {number, shape, order, corners + edges * (order - 1)};
      ++order;
    }
  }
  return types;
}

/// A binary mesh as it is, and a mesh in text decoded. The former has a binary 1 after its version's line.
std::string gmsh_bytes(const std::filesystem::path& path) {
  std::string bytes = read_file(path);
  std::optional<std::string> content = unpacked(bytes, path);
  if (content) bytes = std::move(*content);
  if (bytes.find(std::string_view("\n\1\0\0\0", 5)) != std::string::npos) return bytes;
  return content ? plain_spacing(std::move(bytes)) : read_text(path);
}

class GmshReader {
 public:
  explicit GmshReader(const std::filesystem::path& path) : words_(path, gmsh_bytes(path), false) {}

  MeshFile read() {
    while (!words_.at_end()) {
      const std::string section(words_.word());
      if (!section.starts_with('$') || (major_ == 0 && section != "$MeshFormat" && section != "$Comments")) {
        words_.fail(major_ == 0 ? "this is not a Gmsh mesh, which starts with $MeshFormat"
                                : fmt::format("\"{}\" stands outside any section", section.substr(0, 40)));
      }
      words_.rest_of_line();
      const std::string end = "$End" + section.substr(1);
      if (!read_section(section)) {
        words_.skip_past(end);
      } else if (words_.word() != end) {
        words_.fail(fmt::format("{} holds more than it announces, or {} is missing", section, end));
      }
    }
    if (mesh_.blocks.empty()) words_.fail("the file holds no elements; mesh the geometry before saving it");
    return std::move(mesh_);
  }

 private:
  bool read_section(const std::string& section) {
    if (section == "$MeshFormat") {
      read_format();
    } else if (section == "$PhysicalNames") {
      read_names();
    } else if (section == "$Entities") {
      read_entities();
    } else if (section == "$PartitionedEntities") {
      words_.fail("the mesh is partitioned; save it whole");
    } else if (section == "$Nodes") {
      if (major_ == 2) {
        read_nodes_2();
      } else {
        read_nodes_4();
      }
    } else if (section == "$Elements") {
      if (major_ == 2) {
        read_elements_2();
      } else {
        read_elements_4();
      }
    } else {
      return false;
    }
    return true;
  }

  int integer() {
    const long long value = binary_ ? words_.binary<std::int32_t>() : words_.integer();
    if (value < -INT32_MAX || value > INT32_MAX) words_.fail(fmt::format("{} does not fit 32 bits", value));
    return static_cast<int>(value);
  }

  long long size() { return binary_ ? words_.binary<std::int64_t>() : words_.integer(); }
  int count() { return words_.count(size()); }
  double real() { return binary_ ? words_.binary<double>() : words_.real(); }

  /// Format 2.2 writes its counts as text, also in a binary file.
  int count_line() {
    const int count = words_.count(words_.integer());
    words_.rest_of_line();
    return count;
  }

  void read_format() {
    const double version = words_.real();
    major_ = version >= 2 && version < 3 ? 2 : 4;
    if (major_ != 2 && version != 4.1) {
      words_.fail(fmt::format("Gmsh format {} is not supported; save the mesh as 4.1 or 2.2", version));
    }
    binary_ = words_.integer() != 0;
    const long long word_bytes = words_.integer();
    words_.rest_of_line();
    if (binary_ && (word_bytes != 8 || integer() != 1)) {
      words_.fail("this binary mesh comes from another kind of processor; save it as text");
    }
  }

  void read_names() {
    for (int left = count_line(); left > 0; --left) {
      const int dimension = static_cast<int>(words_.integer());
      const int tag = static_cast<int>(words_.integer());
      std::string_view name = words_.rest_of_line();
      if (name.size() >= 2 && name.front() == '"') name = name.substr(1, name.size() - 2);
      mesh_.group_names[{dimension, tag}] = name;
    }
  }

  void read_entities() {
    const std::array<int, 4> counts = {count(), count(), count(), count()};
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (int entity = 0; entity < counts[dimension]; ++entity) {
        std::vector<int>& groups = entity_groups_[{dimension, integer()}];
        for (int bound = dimension == 0 ? 3 : 6; bound > 0; --bound) {
          if (binary_) {
            words_.binary<double>();
          } else {
            words_.word();
          }
        }
        for (int left = count(); left > 0; --left) groups.push_back(std::abs(integer()));
        for (int left = dimension == 0 ? 0 : count(); left > 0; --left) integer();
      }
    }
  }

  void add_node(long long number) {
    if (!node_index_.emplace(number, mesh_.nodes.size()).second) {
      words_.fail(fmt::format("node {} is defined twice", number));
    }
    mesh_.nodes.push_back({real(), real(), real()});
  }

  void read_nodes_2() {
    for (int left = count_line(); left > 0; --left) add_node(integer());
  }

  /// The count of blocks. Three totals follow it, which the blocks repeat.
  int block_count() {
    const int blocks = count();
    for (int total = 0; total < 3; ++total) size();
    return blocks;
  }

  void read_nodes_4() {
    for (int blocks = block_count(); blocks > 0; --blocks) {
      const int dimension = integer();
      integer();  // The entity.
      const int parameters = integer() != 0 ? dimension : 0;
      std::vector<long long> numbers(count());
      for (long long& number : numbers) number = size();
      for (const long long number : numbers) {
        add_node(number);
        for (int k = 0; k < parameters; ++k) real();
      }
    }
  }

  const ElementType& type() {
    const int number = integer();
    const auto found = types_.find(number);
    if (found == types_.end()) words_.fail(fmt::format("element type {} is not supported", number));
    return found->second;
  }

  void read_nodes_of(long long element, const ElementType& kind, std::vector<int>& nodes) {
    nodes.resize(kind.nodes);
    for (int& node : nodes) {
      const long long number = major_ == 2 ? integer() : size();
      const auto found = node_index_.find(number);
      if (found == node_index_.end()) {
        words_.fail(fmt::format("element {} uses node {}, which is not defined", element, number));
      }
      node = found->second;
    }
  }

  void read_elements_2() {
    struct Element {
      const ElementType* type = nullptr;
      long long number = 0;
      std::vector<int> groups;
      std::vector<int> nodes;
    } held, next;
    int alike = 0;  // A binary file gives the type once for a run of elements.
    int tags = 0;
    for (int left = count_line(); left > 0; --left) {
      if (!binary_) next.number = integer();
      if (!binary_ || alike == 0) {
        next.type = &type();
        if (binary_) alike = words_.count(integer());
        tags = words_.count(integer());
      }
      if (binary_) next.number = integer();
      --alike;
      next.groups.clear();
      for (int k = 0; k < tags; ++k) {
        if (const int tag = integer(); k == 0 && tag != 0) next.groups.push_back(std::abs(tag));
      }
      read_nodes_of(next.number, *next.type, next.nodes);
      if (next.type == held.type && next.nodes == held.nodes && next.groups != held.groups) {
        held.groups.insert(held.groups.end(), next.groups.begin(), next.groups.end());
        continue;
      }
      if (held.type != nullptr) mesh_.add(*held.type, held.groups, held.number, held.nodes);
      held = next;
    }
    if (held.type != nullptr) mesh_.add(*held.type, held.groups, held.number, held.nodes);
  }

  void read_elements_4() {
    std::vector<int> nodes;
    for (int blocks = block_count(); blocks > 0; --blocks) {
      const int dimension = integer();
      const std::vector<int>& groups = entity_groups_[{dimension, integer()}];
      const ElementType& kind = type();
      for (int left = count(); left > 0; --left) {
        const long long number = size();
        read_nodes_of(number, kind, nodes);
        mesh_.add(kind, groups, number, nodes);
      }
    }
  }

  WordReader words_;
  const std::map<int, ElementType> types_ = element_types();
  int major_ = 0;
  bool binary_ = false;
  std::unordered_map<long long, int> node_index_;
  std::map<std::pair<int, int>, std::vector<int>> entity_groups_;
  MeshFile mesh_;
};

}  // namespace

MeshFile read_gmsh(const std::filesystem::path& path) { return GmshReader(path).read(); }

}  // namespace fluvia::formats
