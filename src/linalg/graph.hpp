#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "base/workers.hpp"

namespace fluvia::linalg {

/// The columns of each row of a sparse matrix, on the host.
struct Graph {
  std::vector<int> starts = {0};
  std::vector<int> columns;

  int rows() const { return static_cast<int>(starts.size()) - 1; }
  std::span<const int> row(int i) const {
    return {columns.data() + starts[i], columns.data() + starts[i + 1]};
  }
  /// Where a row whose columns ascend has the column `j`.
  int entry(int i, int j) const {
    return starts[i] + static_cast<int>(std::ranges::lower_bound(row(i), j) - row(i).begin());
  }
  void end_row() { starts.push_back(static_cast<int>(columns.size())); }
};

/// The symmetric graph with these edges, each given once. Columns ascend.
Graph graph_of_edges(int rows, std::span<const std::pair<int, int>> edges);

/// A numbering of a symmetric graph's rows in stages, such that no two rows of a stage are neighbours.
/// Triangular sweeps go stage by stage, with all rows of a stage at once. The graph's last `ghosts` rows
/// make a last stage of their own, which no sweep visits.
struct Ordering {
  std::vector<int> original;      ///< For each new number, the old one.
  std::vector<int> renumbered;    ///< The inverse.
  std::vector<int> stage_starts;  ///< Ends with the number of rows.
};

/// One stage, for methods that need none. Long rows come first, and nearby ones of the rest are sorted by
/// length, so that slices need little padding.
Ordering length_ordering(const Workers& workers, const Graph& graph, int ghosts = 0);

/// Many stages, which keep every dependency of the given order and so the quality of its ILU.
Ordering wavefront_ordering(const Graph& graph, int ghosts = 0);

/// Few stages: the wavefronts, counted round in 8 to 32 colours, with the next free colour on a clash. Only
/// one dependency in a round is reversed, where red and black reverse half, so the ILU stays nearly as
/// strong. A larger graph gets more colours, since each still has rows enough for a card.
Ordering cyclic_ordering(const Graph& graph, int ghosts = 0);

/// Few stages, by greedy colouring. Nearby rows of a colour are sorted by length, so that slices of an
/// irregular matrix need little padding.
Ordering colour_ordering(const Workers& workers, const Graph& graph, int ghosts = 0);

}  // namespace fluvia::linalg
