#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "run/report/content.hpp"
#include "run/report/table.hpp"
#include "run/report/wall_charts.hpp"

namespace fluvia::run::report {
namespace {

constexpr long long table_bytes = 30'000'000;

bool is_zero(const Curve& curve) {
  return std::ranges::all_of(curve.y, [](double value) { return value == 0 || std::isnan(value); });
}

/// Adds a curve to the chart of that section and title, which it starts if need be.
void add(std::vector<Chart>& charts, Chart like, Curve curve) {
  const auto same = [&](const Chart& chart) {
    return chart.section == like.section && chart.title == like.title;
  };
  const auto chart = std::ranges::find_if(charts, same);
  (chart == charts.end() ? charts.emplace_back(std::move(like)) : *chart).curves.push_back(std::move(curve));
}

/// A column against the time, with a curve for each key.
std::vector<Curve> by_key(const Table& table, int time, int column) {
  std::vector<Curve> curves;
  std::map<std::string, std::size_t> places;
  for (std::size_t row = 0; row < table.keys.size(); ++row) {
    const auto [place, is_new] = places.try_emplace(table.keys[row], curves.size());
    if (is_new) curves.push_back({table.keys[row], {}, {}});
    curves[place->second].x.push_back(table.columns[time][row]);
    curves[place->second].y.push_back(table.columns[column][row]);
  }
  return curves;
}

/// A mnemonic in words, for the usual ones.
std::string meaning_of(const std::string& mnemonic) {
  static const std::map<std::string, std::string> whole{{"BHP", "bottom-hole pressure"},
                                                        {"THP", "tubing-head pressure"},
                                                        {"PR", "pressure"},
                                                        {"WCT", "water cut"},
                                                        {"GOR", "gas-oil ratio"},
                                                        {"OE", "recovery factor"}};
  static const std::map<char, std::string> phases{
      {'O', "oil"}, {'W', "water"}, {'G', "gas"}, {'L', "liquid"}, {'V', "reservoir volume"}};
  static const std::map<std::string, std::string> endings{{"PR", " production rate"},
                                                          {"PT", " produced"},
                                                          {"IR", " injection rate"},
                                                          {"IT", " injected"},
                                                          {"IP", " in place"}};
  const std::string rest = mnemonic.substr(1);
  if (whole.contains(rest)) return mnemonic + ": " + whole.at(rest);
  if (rest.size() != 3 || !phases.contains(rest[0]) || !endings.contains(rest.substr(1))) return mnemonic;
  return mnemonic + ": " + phases.at(rest[0]) + endings.at(rest.substr(1));
}

std::vector<Chart> reservoir_charts(const Run& run, const char* file) {
  const Table table = sample_table(run.file(file), table_bytes);
  std::vector<Chart> charts;
  for (std::size_t k = 1; k < table.names.size(); ++k) {
    const std::string& label = table.names[k];
    const std::size_t colon = label.find(':');
    std::string mnemonic = label.substr(0, colon);
    Curve curve{colon == std::string::npos ? "" : label.substr(colon + 1), table.columns[0],
                table.columns[k]};
    const std::size_t kind = mnemonic.empty() ? std::string::npos : std::string("FWGRBCA").find(mnemonic[0]);
    if (kind == std::string::npos || is_zero(curve)) continue;
    // What was observed goes beside what was computed.
    if (mnemonic.size() == 5 && mnemonic.back() == 'H' && run.units.contains(mnemonic.substr(0, 4))) {
      mnemonic.pop_back();
      curve.name += curve.name.empty() ? "observed" : ", observed";
    }
    const bool in_place = mnemonic.size() == 4 && kind == 0 && mnemonic.ends_with("IP");
    const char* const section =
        in_place ? balance_section : std::array{"Field", "Wells",       "Groups",  "Regions",
                                                "Cells", "Connections", "Aquifers"}[kind];
    add(charts, {section, run.label(meaning_of(mnemonic), mnemonic), "time (days)"}, std::move(curve));
  }
  return charts;
}

/// For `fluvia gradient` and `fluvia optimize`.
std::vector<Chart> study_charts(const Run& run) {
  const Table table = sample_table(run.file("objective.csv"), table_bytes);
  std::vector<Chart> charts;
  for (std::size_t k = 1; k < table.names.size(); ++k)
    add(charts, {"Objective", "objective", table.names[0]},
        {table.names[k], table.columns[0], table.columns[k]});
  for (Chart& chart : reservoir_charts(run, "curves.csv")) charts.push_back(std::move(chart));
  return charts;
}

/// The percentiles of each vector, with curves for each branch.
std::vector<Chart> percentile_charts(const Run& run) {
  const Table table = sample_table(run.file("percentiles.csv"), table_bytes);
  std::vector<Chart> charts;
  for (int k = 3; k < std::ssize(table.names); ++k) {
    const std::string& column = table.names[k];
    const std::string label = column.substr(0, column.rfind(':'));
    const std::string mnemonic = label.substr(0, label.find(':'));
    const std::string owner = label == mnemonic ? "" : " of " + label.substr(mnemonic.size() + 1);
    for (Curve& curve : by_key(table, 0, k)) {
      if (is_zero(curve)) continue;
      curve.name += ", " + column.substr(label.size() + 1);
      add(charts,
          {owner.empty() ? "Field" : "Wells and others", run.label(meaning_of(mnemonic) + owner, mnemonic),
           "time (days)"},
          std::move(curve));
    }
  }
  return charts;
}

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
  if (run.solver == "reservoir") return reservoir_charts(run, "summary.csv");
  if (run.solver == "ensemble") return percentile_charts(run);
  if (run.solver == "flood") return flood_charts(run);
  if (run.solver == "mhd") return mhd_charts(run);
  if (run.solver == "cfd") return cfd_charts(run);
  return run.solver == "ode" ? read_sweep_charts(run) : study_charts(run);
}

}  // namespace fluvia::run::report
