#include "linalg/graph.hpp"

#include <algorithm>
#include <numeric>

namespace fluvia::linalg {
namespace {

void invert(Ordering& ordering) {
  ordering.renumbered.resize(ordering.original.size());
  for (int i = 0; i < std::ssize(ordering.original); ++i) ordering.renumbered[ordering.original[i]] = i;
}

Ordering ordering_by_stage(std::vector<int>& stage, int ghosts) {
  if (ghosts > 0) std::fill(stage.end() - ghosts, stage.end(), std::ranges::max(stage) + 1);
  Ordering ordering;
  ordering.stage_starts.assign(stage.empty() ? 1 : *std::max_element(stage.begin(), stage.end()) + 2, 0);
  for (const int s : stage) ++ordering.stage_starts[s + 1];
  std::partial_sum(ordering.stage_starts.begin(), ordering.stage_starts.end(), ordering.stage_starts.begin());
  std::vector<int> next = ordering.stage_starts;
  ordering.original.resize(stage.size());
  for (int i = 0; i < std::ssize(stage); ++i) ordering.original[next[stage[i]]++] = i;
  invert(ordering);
  return ordering;
}

void sort_by_shape(const Graph& graph, const std::vector<int>& colour, Ordering& ordering) {
  constexpr int window = 512;
  std::vector<std::pair<int, int>> shape(graph.rows());
  for (int i = 0; i < graph.rows(); ++i) {
    for (const int j : graph.row(i)) ++(colour[j] < colour[i] ? shape[i].second : shape[i].first);
  }
  const auto key = [&](int i) { return shape[i].first + shape[i].second; };
  for (int s = 0; s + 1 < std::ssize(ordering.stage_starts); ++s) {
    const int end = ordering.stage_starts[s + 1];
    for (int first = ordering.stage_starts[s], turn = 0; first < end; first += window, ++turn) {
      // Alternate windows run backwards, so that the slice across their border holds like rows too.
      std::stable_sort(ordering.original.begin() + first,
                       ordering.original.begin() + std::min(first + window, end),
                       [&](int a, int b) { return turn % 2 == 0 ? key(a) < key(b) : key(a) > key(b); });
    }
  }
  invert(ordering);
}

}  // namespace

Graph graph_of_edges(int rows, std::span<const std::pair<int, int>> edges) {
  Graph graph;
  graph.starts.assign(rows + 1, 0);
  for (const auto& [a, b] : edges) {
    ++graph.starts[a + 1];
    ++graph.starts[b + 1];
  }
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  graph.columns.resize(graph.starts.back());
  std::vector<int> next = graph.starts;
  for (const auto& [a, b] : edges) {
    graph.columns[next[a]++] = b;
    graph.columns[next[b]++] = a;
  }
  for (int i = 0; i < rows; ++i) {
    std::sort(graph.columns.begin() + graph.starts[i], graph.columns.begin() + graph.starts[i + 1]);
  }
  return graph;
}

Ordering unchanged_ordering(int rows, int ghosts) {
  std::vector<int> stage(rows, 0);
  return ordering_by_stage(stage, ghosts);
}

Ordering wavefront_ordering(const Graph& graph, int ghosts) {
  std::vector<int> stage(graph.rows(), 0);
  for (int i = 0; i < graph.rows() - ghosts; ++i) {
    for (const int j : graph.row(i)) {
      if (j < i) stage[i] = std::max(stage[i], stage[j] + 1);
    }
  }
  return ordering_by_stage(stage, ghosts);
}

Ordering colour_ordering(const Graph& graph, bool like_rows_together, int ghosts) {
  const int own = graph.rows() - ghosts;
  std::vector<int> colour(graph.rows(), 0);
  std::vector<int> barred_for(graph.rows() + 1, -1);
  for (int i = 0; i < own; ++i) {
    for (const int j : graph.row(i)) {
      if (j < i) barred_for[colour[j]] = i;
    }
    while (barred_for[colour[i]] == i) ++colour[i];
  }
  Ordering ordering = ordering_by_stage(colour, ghosts);
  if (like_rows_together) sort_by_shape(graph, colour, ordering);
  return ordering;
}

}  // namespace fluvia::linalg
