#include "linalg/matrices.hpp"

namespace fluvia::linalg {

std::string block_spec(int block_size) {
  return "struct Spec { static constexpr int block_size = " + std::to_string(block_size) + "; };";
}

BlockMatrix::BlockMatrix(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts,
                         int block_size, std::shared_ptr<Sharing> sharing)
    : pattern_(device, graph, stage_starts), block_size_(block_size), sharing_(std::move(sharing)) {
  // Columns ascend, so going down the rows meets the entries of each column in that column's own order.
  const std::vector<int> places = pattern_.places_of(graph);
  std::vector<int> next = graph.starts;
  std::vector<int> mirror(pattern_.places(), -1);
  for (std::size_t e = 0; e < places.size(); ++e) mirror[places[e]] = places[next[graph.columns[e]]++];
  mirror_ = {device, mirror};
  const std::size_t entries = static_cast<std::size_t>(block_size) * block_size;
  diagonal_ = device::Buffer<double>::zeros(device, tiled_size(rows(), block_size * block_size));
  off_diagonal_ = device::Buffer<float>::zeros(device, entries * pattern_.places());
}

}  // namespace fluvia::linalg
