#include "linalg/sliced_pattern.hpp"

#include <algorithm>
#include <numeric>

namespace fluvia::linalg {

SlicedPattern::SlicedPattern(device::Device& device, const Graph& graph)
    : workers_(device.workers()), rows_(graph.rows()), square_(false) {
  lay_out(device, graph);
}

SlicedPattern::SlicedPattern(device::Device& device, const Graph& graph, const std::vector<int>& stage_starts)
    : workers_(device.workers()), rows_(graph.rows()), square_(true) {
  for (std::size_t s = 0; s + 1 < stage_starts.size(); ++s)
    stages_.push_back({stage_starts[s], stage_starts[s + 1]});
  lay_out(device, graph);
}

void SlicedPattern::lay_out(device::Device& device, const Graph& graph) {
  const int slices = (rows_ + slice_height - 1) / slice_height;
  host_lower_.assign(slices + 1, 0);
  host_upper_.assign(slices + 1, 0);
  workers_.for_each_part(slices, [&](int begin, int end) {
    for (int i = begin * slice_height; i < std::min(end * slice_height, rows_); ++i) {
      int upper = 0;
      for (const int j : graph.row(i)) upper += is_upper(i, j);
      const int next = i / slice_height + 1;
      host_upper_[next] = std::max(host_upper_[next], upper);
      host_lower_[next] = std::max(host_lower_[next], static_cast<int>(graph.row(i).size()) - upper);
    }
  });
  // All lower slots come first, so that a triangular sweep streams through memory.
  std::partial_sum(host_lower_.begin(), host_lower_.end(), host_lower_.begin());
  host_upper_[0] = host_lower_.back();
  std::partial_sum(host_upper_.begin(), host_upper_.end(), host_upper_.begin());
  lower_ = {device, host_lower_};
  upper_ = {device, host_upper_};
  columns_ = {device, laid_out(graph, graph.columns, -1)};
  if (device.traits().massively_parallel) teams_ = {device, form_teams()};
}

std::vector<RowTeam> SlicedPattern::form_teams() const {
  constexpr int slots_of_a_thread = 8;
  const auto suffices = [&](const RowTeam& team) {
    for (int row = team.first_row; row < std::min(team.first_row + team.rows(), rows_); row += slice_height) {
      if (lower_width(row) + upper_width(row) > slots_of_a_thread * team.sharers) return false;
    }
    return true;
  };
  std::vector<RowTeam> teams;
  for (int row = 0; row < rows_; row += teams.back().rows()) {
    RowTeam& team = teams.emplace_back(RowTeam{.first_row = row, .sharers = 1});
    while (team.sharers < RowTeam::most_sharers && !suffices(team)) team.sharers *= 2;
  }
  return teams;
}

std::vector<int> SlicedPattern::places_of(const Graph& graph) const {
  std::vector<int> places(graph.columns.size());
  for_each_place(graph, [&](int entry, int place) { places[entry] = place; });
  return places;
}

Graph SlicedPattern::graph() const {
  const std::vector<int> columns = columns_.download();
  const auto for_each_column = [&](int row, const auto& f) {
    for (const std::vector<int>* starts : {&host_lower_, &host_upper_}) {
      for (int slot = (*starts)[row / slice_height]; slot < (*starts)[row / slice_height + 1]; ++slot) {
        if (const int column = columns[slot * slice_height + row % slice_height]; column >= 0) f(column);
      }
    }
  };
  Graph graph;
  graph.starts.resize(rows_ + 1);
  workers_.for_each_part(rows_, [&](int begin, int end) {
    for (int i = begin; i < end; ++i) for_each_column(i, [&](int) { ++graph.starts[i + 1]; });
  });
  std::partial_sum(graph.starts.begin(), graph.starts.end(), graph.starts.begin());
  graph.columns.resize(graph.starts.back());
  workers_.for_each_part(rows_, [&](int begin, int end) {
    int entry = graph.starts[begin];
    for (int i = begin; i < end; ++i)
      for_each_column(i, [&](int column) { graph.columns[entry++] = column; });
  });
  return graph;
}

}  // namespace fluvia::linalg
