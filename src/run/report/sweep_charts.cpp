#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "fluvia/error.hpp"
#include "run/hdf5.hpp"
#include "run/report/content.hpp"
#include "run/report/inference_charts.hpp"
#include "run/report/table.hpp"

namespace fluvia::run::report {
namespace {

using hdf5::checked;
using hdf5::Handle;

constexpr int shown_series = 8;
constexpr int shown_runs = 1000;
constexpr int most_columns = 16;
constexpr std::size_t most_classes = 6;

struct Batch {
  Table series;  ///< The run, the time, and what was saved.
  Table swept;
  Table results;  ///< For the runs of `swept`.
};

void append(Table& table, const std::string& name, std::vector<double> values) {
  table.names.push_back(name);
  table.columns.push_back(std::move(values));
}

/// Splits a table whose swept values start at column `first`.
Batch split(Table table, int first, int swept) {
  Batch batch;
  for (int k = first; k < std::ssize(table.names); ++k)
    append(k < first + swept ? batch.swept : batch.results, table.names[k], std::move(table.columns[k]));
  if (swept == 0 && !table.names.empty()) append(batch.swept, "run", table.columns[0]);
  return batch;
}

std::vector<std::string> members(hid_t file, const char* group) {
  std::vector<std::string> names;
  const auto add = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (H5Lexists(file, group, H5P_DEFAULT) > 0)
    checked(H5Literate_by_name(file, group, H5_INDEX_NAME, H5_ITER_INC, nullptr, add, &names, H5P_DEFAULT));
  return names;
}

/// These rows of a dataset: whole, or their last values. With no rows, all of it.
std::vector<double> read_rows(hid_t file, const std::string& name, const std::vector<int>& rows, bool whole) {
  const Handle dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
  const Handle space(H5Dget_space(dataset));
  std::array<hsize_t, 2> shape{1, 1};
  const int rank = checked(H5Sget_simple_extent_ndims(space));
  if (rank > 2) throw hdf5::Failure{};
  checked(H5Sget_simple_extent_dims(space, shape.data(), nullptr));
  std::vector<hsize_t> last_values;
  for (const int row : rows) {
    const std::array<hsize_t, 2> start{static_cast<hsize_t>(row), whole ? 0 : shape[1] - 1};
    const std::array<hsize_t, 2> count{1, shape[1]};
    last_values.insert(last_values.end(), start.begin(), start.begin() + rank);
    if (!whole) continue;
    checked(H5Sselect_hyperslab(space, row == rows[0] ? H5S_SELECT_SET : H5S_SELECT_OR, start.data(), nullptr,
                                count.data(), nullptr));
  }
  if (!whole) checked(H5Sselect_elements(space, H5S_SELECT_SET, rows.size(), last_values.data()));
  const auto count = static_cast<hsize_t>(checked(H5Sget_select_npoints(space)));
  std::vector<double> values(count);
  checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, Handle(H5Screate_simple(1, &count, nullptr)), space,
                  H5P_DEFAULT, values.data()));
  return values;
}

Batch read_hdf5(const std::filesystem::path& path, long long finished_runs) {
  hdf5::start_library();
  const Handle access(H5Pcreate(H5P_FILE_ACCESS));
  checked(H5Pset_sieve_buf_size(access, 1024));
  const Handle file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  Batch batch;
  std::vector<int> runs = spread(finished_runs, shown_runs);
  // Even strides would fall in step with the sweep's grid.
  for (std::size_t k = 1; k + 1 < runs.size(); ++k)
    runs[k] += static_cast<int>(std::fmod(0.618034 * static_cast<double>(k), 1) * (runs[k + 1] - runs[k]));
  for (const char* group : {"sweep", "summaries", "final"}) {
    Table& table = std::string_view(group) == "sweep" ? batch.swept : batch.results;
    for (const std::string& name : members(file, group)) {
      if (name != "edges" && std::ssize(table.names) < most_columns)
        append(table, name, read_rows(file, fmt::format("{}/{}", group, name), runs, false));
    }
  }
  if (batch.swept.names.empty()) append(batch.swept, "run", {runs.begin(), runs.end()});
  const std::vector<std::string> saved = members(file, "series");
  if (saved.empty()) return batch;
  runs = spread(finished_runs, shown_series);
  const std::vector<double> times = read_rows(file, "series/t", {}, true);
  batch.series = {{"run", "t"}, {{}, {}}, {}};
  for (const int run : runs) {
    batch.series.columns[0].insert(batch.series.columns[0].end(), times.size(), run);
    batch.series.columns[1].insert(batch.series.columns[1].end(), times.begin(), times.end());
  }
  for (const std::string& name : saved) {
    if (name != "t" && std::ssize(batch.series.names) < most_columns)
      append(batch.series, name, read_rows(file, "series/" + name, runs, true));
  }
  return batch;
}

void add_series(const Table& table, std::vector<Chart>& charts) {
  for (int k = 2; k < std::min<int>(std::ssize(table.names), most_columns); ++k) {
    std::vector<Curve>& curves = charts.emplace_back(Chart{"Series", table.names[k], "t"}).curves;
    const std::vector<double>& runs = table.columns[0];
    for (std::size_t row = 0; row < runs.size(); ++row) {
      if (row == 0 || runs[row] != runs[row - 1])
        curves.push_back({fmt::format("run {}", runs[row]), {}, {}});
      curves.back().x.push_back(table.columns[1][row]);
      curves.back().y.push_back(table.columns[k][row]);
    }
  }
}

std::vector<double> distinct(const std::vector<double>& values) {
  std::set<double> found;
  for (const double value : values) {
    if (!std::isnan(value)) found.insert(value);
  }
  return {found.begin(), found.end()};
}

/// Each result against the swept name that has the most values, in classes of the one that comes next.
void add_sweep(const Batch& batch, const std::string& section, std::vector<Chart>& charts) {
  const Table& swept = batch.swept;
  std::vector<std::pair<long long, int>> order;
  for (int k = 0; k < std::ssize(swept.names); ++k)
    order.emplace_back(-std::ssize(distinct(swept.columns[k])), k);
  std::ranges::sort(order);
  if (order.empty() || order[0].first == 0) return;
  const int across = order[0].second;
  const int other = order[std::min<std::size_t>(1, order.size() - 1)].second;
  const std::vector<double> levels = other == across ? std::vector{0.0} : distinct(swept.columns[other]);
  const std::size_t classes = std::min(levels.size(), most_classes);
  std::vector<Curve> empty_curves(classes);
  std::vector<double> highs;
  for (std::size_t c = 0; c < classes; ++c) {
    const double low = levels[c * levels.size() / classes];
    highs.push_back(levels[(c + 1) * levels.size() / classes - 1]);
    if (other == across) continue;
    empty_curves[c].name = fmt::format("{} = {:.4g}", swept.names[other], low) +
                           (low < highs[c] ? fmt::format(" to {:.4g}", highs[c]) : "");
  }
  for (int k = 0; k < std::min<int>(std::ssize(batch.results.names), most_columns) && classes > 0; ++k) {
    Chart chart{section, batch.results.names[k], swept.names[across], empty_curves, true};
    if (chart.title == "from" || chart.title == "to" || chart.title == "rejected_steps") continue;
    if (chart.title == "t" && distinct(batch.results.columns[k]).size() == 1) continue;
    for (std::size_t row = 0; row < swept.columns[across].size(); ++row) {
      const std::size_t c = std::ranges::lower_bound(highs, swept.columns[other][row]) - highs.begin();
      Curve& curve = chart.curves[std::min(c, classes - 1)];
      curve.x.push_back(swept.columns[across][row]);
      curve.y.push_back(batch.results.columns[k][row]);
    }
    charts.push_back(std::move(chart));
  }
}

}  // namespace

std::vector<Chart> read_sweep_charts(const Run& run) {
  std::vector<Chart> charts = read_inference_charts(run);
  if (run.files.contains("fit.csv")) return charts;
  if (std::filesystem::exists(run.file("results.h5"))) {
    try {
      const Batch batch = run.runs > 0 ? read_hdf5(run.file("results.h5"), run.runs) : Batch{};
      add_sweep(batch, "Sweep", charts);
      add_series(batch.series, charts);
    } catch (const hdf5::Failure&) {
      throw InputError({run.file("results.h5").string()},
                       "cannot read the results; close the file in other programs");
    }
    return charts;
  }
  constexpr long long bytes = 100LL * shown_runs;
  // Until a batch has counted its runs, run.json does not say which columns are swept.
  if (run.runs > 0) {
    add_sweep(split(sample_table(run.file("summaries.csv"), bytes), 1, run.swept_names), "Summaries", charts);
    add_sweep(split(sample_table(run.file("final.csv"), bytes), 2, run.swept_names), "At the end", charts);
  }
  add_series(sample_runs(run.file("series.csv"), shown_series), charts);
  return charts;
}

}  // namespace fluvia::run::report
