#pragma once

#include <vector>

#include "device/buffer.hpp"
#include "linalg/graph.hpp"
#include "linalg/kernels/row_teams.hpp"

namespace fluvia::linalg {

/// The layout of a sparse matrix in slices; see kernels/slices.hpp. Entries keep their order in a row.
class SlicedPattern {
 public:
  /// A rectangular matrix, or one that no sweep goes through, whose entries all count as lower ones.
  SlicedPattern(device::Device& device, const Graph& graph);
  /// A square matrix with a symmetric graph, ascending columns and the diagonal left out.
  SlicedPattern(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts);

  int rows() const { return rows_; }
  /// The number of entries, padding included.
  int places() const { return columns_.size(); }
  const std::vector<Stage>& stages() const { return stages_; }

  Pattern view() const { return {{lower_, columns_}, {upper_, columns_}, rows_}; }
  /// Empty unless the device is massively parallel.
  RowTeams teams() const { return {teams_, rows_}; }

  /// Calls `f(entry, place)` for each entry of the graph that this pattern was made from, on several threads.
  template <class F>
  void for_each_place(const Graph& graph, const F& f) const {
    workers_.for_each_part(rows_, [&](int begin, int end) {
      for (int i = begin; i < end; ++i) {
        int lower = host_lower_[i / slice_height];
        int upper = host_upper_[i / slice_height];
        for (int e = graph.starts[i]; e < graph.starts[i + 1]; ++e)
          f(e, (is_upper(i, graph.columns[e]) ? upper++ : lower++) * slice_height + i % slice_height);
      }
    });
  }
  /// The place of each of those entries.
  std::vector<int> places_of(const Graph& graph) const;
  /// The graph again, fetched from the device.
  Graph graph() const;

  int lower_width(int row) const { return width(host_lower_, row); }
  int upper_width(int row) const { return width(host_upper_, row); }

  /// Values for the graph's entries, laid out in slots, with `padding` between them.
  template <class T>
  std::vector<T> laid_out(const Graph& graph, const std::vector<T>& values, T padding = 0) const {
    std::vector<T> result(static_cast<std::size_t>(host_upper_.back()) * slice_height, padding);
    for_each_place(graph, [&](int entry, int place) { result[place] = values[entry]; });
    return result;
  }

 private:
  static int width(const std::vector<int>& starts, int row) {
    return starts[row / slice_height + 1] - starts[row / slice_height];
  }
  void lay_out(device::Device& device, const Graph& graph);
  std::vector<RowTeam> form_teams() const;
  bool is_upper(int row, int column) const { return square_ && column > row; }

  Workers workers_;
  int rows_;
  bool square_;
  std::vector<Stage> stages_;
  std::vector<int> host_lower_;
  std::vector<int> host_upper_;
  device::Buffer<int> lower_;
  device::Buffer<int> upper_;
  device::Buffer<int> columns_;
  device::Buffer<RowTeam> teams_;
};

}  // namespace fluvia::linalg
