#include <fmt/core.h>

#include <unordered_map>

#include "base/text_file.hpp"
#include "formats/mesh_file.hpp"
#include "formats/word_reader.hpp"

namespace fluvia::formats {
namespace {

using NodeIndex = std::unordered_map<long long, int>;

WordReader triangle_words(const std::filesystem::path& path) { return {path, read_text(path), true}; }

void require_end(WordReader& words) {
  if (!words.at_end()) words.fail("the file holds more rows than its first line announces");
}

NodeIndex read_nodes(WordReader words, MeshFile& mesh) {
  const int count = words.count(words.integer());
  if (words.integer() != 2) words.fail("the nodes must have 2 dimensions; give z as an attribute");
  const long long attributes = words.integer();
  words.rest_of_line();
  NodeIndex index;
  for (int node = 0; node < count; ++node) {
    const long long number = words.integer();
    if (!index.emplace(number, node).second) words.fail(fmt::format("node {} is defined twice", number));
    mesh.nodes.push_back({words.real(), words.real(), attributes > 0 ? words.real() : 0});
    words.rest_of_line();
  }
  require_end(words);
  return index;
}

int read_node(WordReader& words, const NodeIndex& index) {
  const long long number = words.integer();
  const auto found = index.find(number);
  if (found == index.end()) words.fail(fmt::format("node {} is not in the .node file", number));
  return found->second;
}

/// Of a triangle with six nodes, only the corners are kept.
void read_triangles(WordReader words, const NodeIndex& index, MeshFile& mesh) {
  const int count = words.count(words.integer());
  words.rest_of_line();
  for (int triangle = 0; triangle < count; ++triangle) {
    const long long number = words.integer();
    const std::array corners = {read_node(words, index), read_node(words, index), read_node(words, index)};
    mesh.add({2, ElementShape::triangle, 1, 3}, {}, number, corners);
    words.rest_of_line();
  }
  require_end(words);
}

void read_edges(WordReader words, bool poly, const NodeIndex& index, MeshFile& mesh) {
  if (poly) {
    if (words.integer() != 0) words.fail("this is Triangle's input; keep the .poly file that it wrote");
    words.rest_of_line();
  }
  const int count = words.count(words.integer());
  if (words.integer() == 0) return;
  for (int edge = 0; edge < count; ++edge) {
    const long long number = words.integer();
    const std::array ends = {read_node(words, index), read_node(words, index)};
    const int marker = static_cast<int>(words.integer());
    if (marker != 0) mesh.add({1, ElementShape::line, 1, 2}, {marker}, number, ends);
  }
}

}  // namespace

std::vector<std::filesystem::path> triangle_files(const std::filesystem::path& path) {
  std::filesystem::path stem = path;
  for (const char* ending : {".node", ".ele", ".edge", ".poly"}) {
    if (path.extension() == ending) stem.replace_extension();
  }
  std::vector<std::filesystem::path> files = {stem.string() + ".node", stem.string() + ".ele"};
  for (const char* ending : {".edge", ".poly"}) {
    if (files.size() == 2 && std::filesystem::exists(stem.string() + ending)) {
      files.emplace_back(stem.string() + ending);
    }
  }
  return files;
}

MeshFile read_triangle(const std::filesystem::path& path) {
  const std::vector<std::filesystem::path> files = triangle_files(path);
  MeshFile mesh;
  const NodeIndex index = read_nodes(triangle_words(files[0]), mesh);
  read_triangles(triangle_words(files[1]), index, mesh);
  if (files.size() > 2) read_edges(triangle_words(files[2]), files[2].extension() == ".poly", index, mesh);
  return mesh;
}

}  // namespace fluvia::formats
