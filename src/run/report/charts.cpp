#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "run/report/content.hpp"
#include "run/report/curves.hpp"
#include "run/report/reservoir_charts.hpp"
#include "run/report/table.hpp"
#include "run/report/wall_charts.hpp"

namespace fluvia::run::report {
namespace {

std::vector<Chart> flood_charts(const Run& run) {
  std::vector<Chart> charts;
  const Table gauges = sample_table(run.file("gauges.csv"), table_bytes);
  for (int k = 2; k < std::ssize(gauges.names); ++k)
    charts.push_back({"Gauges", run.label(gauges.names[k]), "time (s)", by_key(gauges, 0, k)});
  const Table discharges = sample_table(run.file("discharges.csv"), table_bytes);
  for (int k = 2; k < std::ssize(discharges.names); ++k)
    charts.push_back({"Discharges", run.label(discharges.names[k]), "time (s)", by_key(discharges, 0, k)});
  const Table fit = sample_table(run.file("fit.csv"), table_bytes);
  for (int k = 2; k < std::ssize(fit.names); ++k) {
    for (Curve& curve : by_key(fit, 0, k)) {
      if (std::isnan(curve.x.front())) continue;  // A flood mark has no time.
      const std::string gauge = std::exchange(curve.name, fit.names[k]);
      add(charts, {"Fit", gauge + ": level (m)", "time (s)"}, std::move(curve));
    }
  }
  const Table balance = sample_table(run.file("balance.csv"), table_bytes);
  for (int k = 2; k < std::ssize(balance.names); ++k) {
    for (Curve& curve : by_key(balance, 0, k)) {
      if (is_zero(curve)) continue;
      const std::string quantity = std::exchange(curve.name, balance.names[k]);
      const std::string title = quantity + (curve.name == "error" ? ": error" : "") +
                                (quantity == "water" ? " (m3)" : " (concentration times m3)");
      add(charts, {balance_section, title, "time (s)"}, std::move(curve));
    }
  }
  return charts;
}

std::vector<Chart> mhd_charts(const Run& run) {
  const Table table = sample_table(run.file("history.csv"), table_bytes);
  const int repairs = table.find("floors");
  std::vector<Chart> charts;
  for (int k = 2; k < std::ssize(table.names); ++k) {
    const std::string& name = table.names[k];
    Curve curve{name, table.columns[0], table.columns[k]};
    if (is_zero(curve)) continue;
    const bool is_repair = repairs >= 0 && k >= repairs && name.find("_flux_") == std::string::npos &&
                           !name.starts_with("energy_") && !name.starts_with("mass_");
    const bool is_check = is_repair || name == "div_b" || name.ends_with("_lost") ||
                          name.ends_with("_added") || name.ends_with("_supplied") || name.ends_with("_error");
    const std::string title = is_repair ? "repairs" : name.starts_with("momentum") ? "momentum" : name;
    add(charts, {is_check ? balance_section : "History", title, "time"}, std::move(curve));
  }
  return charts;
}

/// A sampler's rows belong to the points that their coordinates name. Returns the first column of values.
int name_rows(Table& table) {
  const int first = table.find("x") == 1 ? (table.find("z") == 3 ? 4 : 3) : 1;
  for (std::size_t row = 0; row < table.keys.size(); ++row) {
    table.keys[row].clear();
    for (int k = 1; k < std::min<int>(first, std::ssize(table.names)); ++k)
      table.keys[row] += fmt::format("{}{:.6g}", k > 1 ? ", " : "", table.columns[k][row]);
  }
  return first;
}

/// A case names its own tables, so all that have a time are shown.
std::vector<Chart> cfd_charts(const Run& run) {
  std::vector<Chart> charts = wall_charts(run);
  for (const std::filesystem::path& file : run.files_with(".csv")) {
    if (is_wall_table(file)) continue;
    Table table = sample_table(file, table_bytes);
    const int time = std::max(table.find("t"), table.find("column 1"));
    for (int k = std::max(time + 1, name_rows(table)); time >= 0 && k < std::ssize(table.names); ++k) {
      if (table.names[k] == "action") continue;
      charts.push_back(
          {file.lexically_relative(run.folder).string(), table.names[k], "time", by_key(table, time, k)});
    }
  }
  return charts;
}

}  // namespace

std::vector<Chart> read_charts(const Run& run) {
  if (run.solver == "reservoir") return reservoir_charts(run);
  if (run.solver == "ensemble") return percentile_charts(run);
  if (run.solver == "flood") return flood_charts(run);
  if (run.solver == "mhd") return mhd_charts(run);
  if (run.solver == "cfd") return cfd_charts(run);
  return run.solver == "ode" ? read_sweep_charts(run) : study_charts(run);
}

}  // namespace fluvia::run::report
