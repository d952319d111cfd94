#include "ode/output/datasets.hpp"

#include <algorithm>
#include <cmath>

#include "ode/output/columns.hpp"

namespace fluvia::ode {
namespace {

double if_finite(double value) { return std::isinf(value) ? std::nan("") : value; }

/// A slash, as in "dx/dk", would start a group.
std::string member_name(std::string name) {
  std::ranges::replace(name, '/', '|');
  return name;
}

/// A dataset of `value(chunk, run, sample)`. The final column `reached` counts a run's samples.
template <class Value>
Dataset rows_of(const std::string& name, std::optional<std::size_t> samples, int reached, Value value) {
  const auto fill = [=](const Chunk& chunk, std::vector<double>& values) {
    for (int run = 0; run < chunk.runs; ++run) {
      const auto count = static_cast<std::size_t>(chunk.final(run, reached));
      for (std::size_t sample = 0; sample < samples.value_or(1); ++sample)
        values.push_back(sample < count ? value(chunk, run, sample) : std::nan(""));
    }
  };
  return {.name = name, .columns = samples, .fill = fill};
}

void add_sweep(const Sweep& sweep, std::vector<Dataset>& datasets) {
  for (int k = 0; k < sweep.width(); ++k) {
    const auto fill = [k, &sweep](const Chunk& chunk, std::vector<double>& values) {
      values = sweep.column(k, chunk.first_run, chunk.runs);
    };
    datasets.push_back({.name = "sweep/" + sweep.names()[k], .kind = Dataset::Kind::exact, .fill = fill});
  }
}

void add_finals(const Dynamics& model, std::vector<Dataset>& datasets) {
  for (const FinalEntry& entry : final_entries(model)) {
    const auto fill = [column = entry.column](const Chunk& chunk, std::vector<double>& values) {
      values.resize(chunk.runs);
      std::ranges::transform(chunk.final_column(column), values.begin(), if_finite);
    };
    const auto kind = entry.kind == FinalEntry::Kind::count ? Dataset::Kind::count : Dataset::Kind::real;
    datasets.push_back({.name = "final/" + member_name(entry.name), .kind = kind, .fill = fill});
  }
}

void add_series(const Outputs& outputs, std::vector<Dataset>& datasets) {
  const std::size_t width = outputs.saved.size();
  for (std::size_t k = 0; k < width; ++k) {
    const auto value = [=](const Chunk& chunk, int run, std::size_t sample) {
      return chunk.series_of(run)[sample * width + k];
    };
    datasets.push_back(rows_of("series/" + member_name(outputs.saved[k].name), outputs.save_times.size(),
                               FinalColumn::samples, value));
  }
}

void add_summaries(const Summaries& summaries, std::vector<Dataset>& datasets) {
  const auto windows = summaries.windowed ? std::optional<std::size_t>(summaries.windows()) : std::nullopt;
  const std::vector<std::string> columns = summaries.columns();
  const std::size_t width = columns.size();
  for (std::size_t k = 0; k < width; ++k) {
    const auto value = [=](const Chunk& chunk, int run, std::size_t window) {
      return if_finite(chunk.summaries_of(run)[window * width + k]);
    };
    datasets.push_back(rows_of("summaries/" + columns[k], windows, FinalColumn::windows, value));
  }
}

}  // namespace

std::vector<Dataset> datasets_of(const Case& problem) {
  const Outputs& outputs = problem.outputs;
  std::vector<Dataset> datasets;
  add_sweep(problem.model.sweep, datasets);
  if (outputs.finals) add_finals(problem.model, datasets);
  if (outputs.writes_series() && !outputs.save_times.empty()) add_series(outputs, datasets);
  if (outputs.summaries.samples > 0) add_summaries(outputs.summaries, datasets);
  return datasets;
}

std::vector<std::pair<std::string, std::vector<double>>> time_axes_of(const Case& problem) {
  std::vector<std::pair<std::string, std::vector<double>>> axes;
  if (problem.outputs.writes_series() && !problem.outputs.save_times.empty())
    axes.emplace_back("series/t", problem.outputs.save_times);
  const Summaries& summaries = problem.outputs.summaries;
  if (summaries.samples == 0 || !summaries.windowed) return axes;
  std::vector<double> edges;
  for (int window = 0; window <= summaries.windows(); ++window)
    edges.push_back(window_edge(summaries, window));
  axes.emplace_back("summaries/edges", std::move(edges));
  return axes;
}

}  // namespace fluvia::ode
