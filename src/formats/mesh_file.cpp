#include "formats/mesh_file.hpp"

namespace fluvia::formats {

std::string MeshFile::group_name(int dimension, int tag) const {
  const auto named = group_names.find({dimension, tag});
  return named == group_names.end() ? std::to_string(tag) : named->second;
}

void MeshFile::add(const ElementType& type, const std::vector<int>& groups, long long number,
                   std::span<const int> element) {
  if (blocks.empty() || blocks.back().type.gmsh_number != type.gmsh_number ||
      blocks.back().groups != groups) {
    blocks.push_back({type, groups});
  }
  ElementBlock& block = blocks.back();
  block.numbers.push_back(number);
  block.nodes.insert(block.nodes.end(), element.begin(), element.end());
}

}  // namespace fluvia::formats
