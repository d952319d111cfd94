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

/// Sorts the rows between two new numbers by length, in windows that are small enough to keep neighbours
/// near.
void sort_windows(const Workers& workers, const Graph& graph, int begin, int end, Ordering& ordering) {
  constexpr int window = 512;
  workers.for_each((end - begin + window - 1) / window, [&](int turn) {
    const int first = begin + turn * window;
    // Alternate windows run backwards, so that the slice across their border holds like rows too.
    const int sign = turn % 2 == 0 ? 1 : -1;
    std::ranges::stable_sort(ordering.original.begin() + first,
                             ordering.original.begin() + std::min(first + window, end), {},
                             [&](int i) { return sign * std::ssize(graph.row(i)); });
  });
}

/// For each own row, the longest chain of earlier neighbours that leads to it.
std::vector<int> wavefronts(const Graph& graph, int ghosts) {
  std::vector<int> front(graph.rows(), 0);
  for (int i = 0; i < graph.rows() - ghosts; ++i) {
    for (const int j : graph.row(i)) {
      if (j < i) front[i] = std::max(front[i], front[j] + 1);
    }
  }
  return front;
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

Ordering length_ordering(const Workers& workers, const Graph& graph, int ghosts) {
  std::vector<int> stage(graph.rows(), 0);
  Ordering ordering = ordering_by_stage(stage, ghosts);
  const int own = graph.rows() - ghosts;
  const std::size_t long_row = 2 * graph.columns.size() / std::max(graph.rows(), 1);
  const auto length = [&](int i) { return graph.row(i).size(); };
  const auto first = ordering.original.begin();
  const auto rest = std::stable_partition(first, first + own, [&](int i) { return length(i) > long_row; });
  std::ranges::stable_sort(first, rest, std::greater(), length);
  sort_windows(workers, graph, static_cast<int>(rest - first), own, ordering);
  invert(ordering);
  return ordering;
}

Ordering wavefront_ordering(const Graph& graph, int ghosts) {
  std::vector<int> stage = wavefronts(graph, ghosts);
  return ordering_by_stage(stage, ghosts);
}

Ordering cyclic_ordering(const Graph& graph, int ghosts) {
  constexpr int rows_worth_a_launch = 1 << 16;
  const int cycle = std::clamp((graph.rows() - ghosts) / rows_worth_a_launch, 8, 32);
  std::vector<int> colour = wavefronts(graph, ghosts);
  std::vector<int> barred_for(graph.rows() + cycle, -1);
  for (int i = 0; i < graph.rows() - ghosts; ++i) {
    for (const int j : graph.row(i)) {
      if (j < i) barred_for[colour[j]] = i;
    }
    const auto candidate = [&, front = colour[i]](int k) { return k < cycle ? (front + k) % cycle : k; };
    int tries = 0;
    while (barred_for[candidate(tries)] == i) ++tries;
    colour[i] = candidate(tries);
  }
  return ordering_by_stage(colour, ghosts);
}

Ordering colour_ordering(const Workers& workers, const Graph& graph, int ghosts) {
  std::vector<int> colour(graph.rows(), 0);
  std::vector<int> barred_for(graph.rows() + 1, -1);
  for (int i = 0; i < graph.rows() - ghosts; ++i) {
    for (const int j : graph.row(i)) {
      if (j < i) barred_for[colour[j]] = i;
    }
    while (barred_for[colour[i]] == i) ++colour[i];
  }
  Ordering ordering = ordering_by_stage(colour, ghosts);
  for (int s = 0; s + 1 < std::ssize(ordering.stage_starts); ++s)
    sort_windows(workers, graph, ordering.stage_starts[s], ordering.stage_starts[s + 1], ordering);
  invert(ordering);
  return ordering;
}

}  // namespace fluvia::linalg
