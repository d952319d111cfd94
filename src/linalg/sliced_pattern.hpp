#pragma once

#include <vector>

#include "device/buffer.hpp"
#include "linalg/graph.hpp"
#include "linalg/kernels/slices.hpp"

namespace fluvia::linalg {

/// The layout of a sparse matrix in slices; see kernels/slices.hpp. Entries keep their order in a row.
class SlicedPattern {
 public:
  /// A rectangular matrix, whose entries all count as lower ones.
  SlicedPattern(device::Device& device, const Graph& graph);
  /// A square matrix with a symmetric graph, ascending columns and the diagonal left out.
  SlicedPattern(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts);

  int rows() const { return rows_; }
  /// The number of entries, padding included.
  int places() const { return columns_.size(); }
  const std::vector<Stage>& stages() const { return stages_; }

  Pattern view() const { return {{lower_, columns_}, {upper_, columns_}, rows_}; }

  /// The place of each entry of the graph that this pattern was made from.
  std::vector<int> places_of(const Graph& graph) const;
  /// The graph again, fetched from the device.
  Graph graph() const;

  int lower_width(int row) const { return width(host_lower_, row); }
  int upper_width(int row) const { return width(host_upper_, row); }

  /// Values for the graph's entries, laid out in slots, with `padding` between them.
  template <class T>
  std::vector<T> laid_out(const Graph& graph, const std::vector<T>& values, T padding = 0) const {
    std::vector<T> result(static_cast<std::size_t>(host_upper_.back()) * slice_height, padding);
    const std::vector<int> places = places_of(graph);
    for (std::size_t e = 0; e < places.size(); ++e) result[places[e]] = values[e];
    return result;
  }

 private:
  static int width(const std::vector<int>& starts, int row) {
    return starts[row / slice_height + 1] - starts[row / slice_height];
  }
  void lay_out(device::Device& device, const Graph& graph);
  bool is_upper(int row, int column) const { return square_ && column > row; }

  int rows_;
  bool square_;
  std::vector<Stage> stages_;
  std::vector<int> host_lower_;
  std::vector<int> host_upper_;
  device::Buffer<int> lower_;
  device::Buffer<int> upper_;
  device::Buffer<int> columns_;
};

}  // namespace fluvia::linalg
