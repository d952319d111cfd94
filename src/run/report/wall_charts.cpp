#include "run/report/wall_charts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "run/report/table.hpp"

namespace fluvia::run::report {
namespace {

constexpr long long wall_table_bytes = 30'000'000;

/// Empty unless the file has a column of boundaries, as a plugin's table of the same name has not.
Table wall_table(const std::filesystem::path& file) {
  Table table = sample_table(file, wall_table_bytes);
  return table.find("boundary") == 1 ? table : Table{};
}

/// One boundary's numbers in the column `y`, against those in `x`.
Curve curve_of(const Table& table, const std::string& boundary, const std::string& x, const std::string& y) {
  Curve curve{y, {}, {}};
  if (table.find(x) < 0 || table.find(y) < 0) return curve;
  for (std::size_t row = 0; row < table.keys.size(); ++row) {
    const double value = table.columns[table.find(y)][row];
    if (table.keys[row] != boundary || std::isnan(value)) continue;
    curve.x.push_back(table.columns[table.find(x)][row]);
    curve.y.push_back(value);
  }
  return curve;
}

Chart load_chart(const Table& loads, const Table& history, const std::string& boundary,
                 const std::string& name) {
  const Curve mean = curve_of(loads, boundary, "start", name);
  const Curve interval = curve_of(loads, boundary, "start", name + "_interval");
  Chart chart{.section = "Wall " + boundary, .x_label = "time"};
  if (mean.y.empty()) return chart;
  chart.title = fmt::format("{} coefficient {:.5g}", name, mean.y[0]);
  chart.curves = {curve_of(history, boundary, "t", name)};
  if (chart.curves[0].y.empty()) chart.curves = {mean};
  if (interval.y.empty()) return chart;
  chart.title += fmt::format(" ± {:.2g} (95%, from t = {:.4g})", interval.y[0], mean.x[0]);
  const double end = chart.curves[0].x.back();
  for (const auto& [label, side] : {std::pair{"lower bound", -1}, {"mean", 0}, {"upper bound", 1}}) {
    const double level = mean.y[0] + side * interval.y[0];
    chart.curves.push_back({label, {mean.x[0], end}, {level, level}});
  }
  return chart;
}

/// The coordinate along which a wall is shown: x, unless it stands nearly upright.
std::string axis_of_wall(const Table& profiles, const std::string& boundary) {
  const auto reach = [&](const char* axis) {
    const std::vector<double> places = curve_of(profiles, boundary, axis, axis).y;
    return places.empty() ? 0 : std::ranges::max(places) - std::ranges::min(places);
  };
  return 2 * reach("x") >= reach("y") ? "x" : "y";
}

}  // namespace

bool is_wall_table(const std::filesystem::path& file) {
  return file.filename().string().starts_with("wall-") && sample_table(file, 10'000).find("boundary") == 1;
}

std::vector<Chart> wall_charts(const Run& run) {
  const Table loads = wall_table(run.file("wall-loads.csv"));
  const Table history = wall_table(run.file("wall-history.csv"));
  const Table profiles = wall_table(run.file("wall-profiles.csv"));
  std::vector<Chart> charts;
  for (const std::string& boundary : loads.keys) {
    for (const char* name : {"lift", "drag"}) charts.push_back(load_chart(loads, history, boundary, name));
    const std::string axis = axis_of_wall(profiles, boundary);
    for (const auto& [column, title] : {std::pair{"Cp", "Cp"}, {"Cf", "Cf"}, {"y_plus", "y⁺"}}) {
      Curve curve = curve_of(profiles, boundary, axis, column);
      curve.name = title;
      if (!curve.y.empty()) charts.push_back({"Wall " + boundary, title, axis, {std::move(curve)}, true});
    }
  }
  return charts;
}

}  // namespace fluvia::run::report
