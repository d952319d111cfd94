#include "linalg/sliced_pattern.hpp"

#include <algorithm>
#include <numeric>

namespace fluvia::linalg {

SlicedPattern::SlicedPattern(device::Device& device, const Graph& graph)
    : rows_(graph.rows()), square_(false) {
  lay_out(device, graph);
}

SlicedPattern::SlicedPattern(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts)
    : rows_(graph.rows()), square_(true) {
  for (std::size_t s = 0; s + 1 < stage_starts.size(); ++s)
    stages_.push_back({stage_starts[s], stage_starts[s + 1]});
  lay_out(device, graph);
}

void SlicedPattern::lay_out(device::Device& device, const Graph& graph) {
  const int slices = (rows_ + slice_height - 1) / slice_height;
  host_lower_.assign(slices + 1, 0);
  host_upper_.assign(slices + 1, 0);
  for (int i = 0; i < rows_; ++i) {
    int upper = 0;
    for (const int j : graph.row(i)) upper += is_upper(i, j);
    const int next = i / slice_height + 1;
    host_upper_[next] = std::max(host_upper_[next], upper);
    host_lower_[next] = std::max(host_lower_[next], static_cast<int>(graph.row(i).size()) - upper);
  }
  // All lower slots come first, so that a triangular sweep streams through memory.
  std::partial_sum(host_lower_.begin(), host_lower_.end(), host_lower_.begin());
  host_upper_[0] = host_lower_.back();
  std::partial_sum(host_upper_.begin(), host_upper_.end(), host_upper_.begin());
  lower_ = {device, host_lower_};
  upper_ = {device, host_upper_};
  columns_ = {device, laid_out(graph, graph.columns, -1)};
}

std::vector<int> SlicedPattern::places_of(const Graph& graph) const {
  std::vector<int> places(graph.columns.size());
  for (int i = 0; i < rows_; ++i) {
    int lower = host_lower_[i / slice_height];
    int upper = host_upper_[i / slice_height];
    for (int e = graph.starts[i]; e < graph.starts[i + 1]; ++e) {
      places[e] = (is_upper(i, graph.columns[e]) ? upper++ : lower++) * slice_height + i % slice_height;
    }
  }
  return places;
}

Graph SlicedPattern::graph() const {
  const std::vector<int> columns = columns_.download();
  Graph graph;
  graph.columns.reserve(columns.size());
  for (int i = 0; i < rows_; ++i) {
    for (const std::vector<int>* starts : {&host_lower_, &host_upper_}) {
      for (int slot = (*starts)[i / slice_height]; slot < (*starts)[i / slice_height + 1]; ++slot) {
        const int column = columns[slot * slice_height + i % slice_height];
        if (column >= 0) graph.columns.push_back(column);
      }
    }
    graph.end_row();
  }
  return graph;
}

}  // namespace fluvia::linalg
