#include "linalg/matrices.hpp"

namespace fluvia::linalg {

std::string block_spec(int block_size) {
  return "struct Spec { static constexpr int block_size = " + std::to_string(block_size) + "; };";
}

BlockMatrix::BlockMatrix(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts,
                         int block_size, std::shared_ptr<Sharing> sharing)
    : pattern_(device, graph, stage_starts), block_size_(block_size), sharing_(std::move(sharing)) {
  const std::vector<int> places = pattern_.places_of(graph);
  std::vector<int> mirror(pattern_.places(), -1);
  device.workers().for_each_part(rows(), [&](int begin, int end) {
    for (int i = begin; i < end; ++i) {
      for (int e = graph.starts[i]; e < graph.starts[i + 1]; ++e)
        mirror[places[e]] = places[graph.entry(graph.columns[e], i)];
    }
  });
  mirror_ = {device, mirror};
  const std::size_t entries = static_cast<std::size_t>(block_size) * block_size;
  diagonal_ = device::Buffer<double>::zeros(device, tiled_size(rows(), block_size * block_size));
  off_diagonal_ = device::Buffer<float>::zeros(device, entries * pattern_.places());
}

}  // namespace fluvia::linalg
