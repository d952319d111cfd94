#include "run/report/reservoir_charts.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "run/report/curves.hpp"
#include "run/report/mnemonics.hpp"

namespace fluvia::run::report {
namespace {

constexpr std::string_view owner_letters = "FWGRBCA";
constexpr std::array owner_sections{"Field", "Wells",       "Groups",  "Regions",
                                    "Cells", "Connections", "Aquifers"};

/// The outline of values that each hold from the time before to their own.
Curve as_steps(Curve curve, double begin) {
  const auto doubled = [](const std::vector<double>& values) {
    std::vector<double> twice;
    for (const double value : values) twice.insert(twice.end(), 2, value);
    return twice;
  };
  if (curve.x.empty()) return curve;
  for (std::vector<double>* values : {&curve.x, &curve.y, &curve.low, &curve.high})
    *values = doubled(*values);
  std::shift_right(curve.x.begin(), curve.x.end(), 1);
  curve.x.front() = begin;
  return curve;
}

/// Leaves gaps in `values` where a well's pressure says that it is shut.
void blank_while_shut(std::vector<double>& values, const std::vector<double>& pressures) {
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (pressures[k] == 0) values[k] = NAN;
  }
}

/// Collects the charts of summary vectors, which have days or dates along x.
class VectorCharts {
 public:
  VectorCharts(const Run& run, const std::vector<double>& days)
      : run_(run),
        begin_(days.empty() ? 0 : first_day(run, days.front())),
        start_(days.empty() ? std::nullopt : start_for_dates(run, std::ranges::max(days))) {}

  /// With `alone`, each owner has a chart of its own.
  void add_curve(const VectorLabel& label, Curve curve, bool alone) {
    const std::size_t kind = owner_letters.find(label.mnemonic.empty() ? '?' : label.mnemonic[0]);
    if (kind == std::string_view::npos) return;
    const std::string owner = alone && !label.owner.empty() ? " of " + label.owner : "";
    if (is_stepwise(label.mnemonic) && !curve.marks) curve = as_steps(std::move(curve), begin_);
    add_to(is_in_place(label.mnemonic) ? "In place" : owner_sections[kind],
           run_.label(meaning_of(label.mnemonic) + owner, label.mnemonic), std::move(curve),
           is_stepwise(label.mnemonic));
  }

  void add_to(const std::string& section, const std::string& title, Curve curve, bool from_zero) {
    add(charts_,
        {.section = section,
         .title = title,
         .x_label = "time (days)",
         .start = start_,
         .from_zero = from_zero},
        std::move(curve));
  }

  /// Each column of a table whose first is the time.
  void add_columns(const Table& table, const std::set<std::string>& kept_if_zero = {}) {
    std::map<std::string, std::size_t> columns;
    for (std::size_t k = 0; k < table.names.size(); ++k) columns[table.names[k]] = k;
    for (std::size_t k = 1; k < table.names.size(); ++k) {
      VectorLabel label(table.names[k]);
      Curve curve{.name = label.owner, .x = table.columns[0], .y = table.columns[k], .family = family(label)};
      // What the deck gives as history goes beside what was computed.
      const bool is_history = label.mnemonic.size() == 5 && label.mnemonic.ends_with('H') &&
                              run_.units.contains(label.mnemonic.substr(0, 4));
      if (is_zero(curve) && !kept_if_zero.contains(table.names[k])) continue;
      if (is_history) {
        label.mnemonic.pop_back();
        mark_as_observed(curve);
        if (is_well_pressure(label.mnemonic)) blank_while_shut(curve.y, table.columns[k]);
      } else if (const auto pressure = columns.find("WBHP:" + label.owner);
                 pressure != columns.end() && label.mnemonic.starts_with('W') &&
                 (is_stepwise(label.mnemonic) || is_well_pressure(label.mnemonic))) {
        blank_while_shut(curve.y, table.columns[pressure->second]);
      }
      add_curve(label, std::move(curve), false);
    }
  }

  /// `curve` has the vector's label for its name.
  void add_measurements(Curve curve, bool alone) {
    const VectorLabel label(curve.name);
    curve.name = alone ? "" : label.owner;
    curve.family = alone ? "observed" : family(label);
    mark_as_observed(curve);
    add_curve(label, std::move(curve), alone);
  }

  std::vector<Chart> take() { return std::move(charts_); }

 private:
  static std::string family(const VectorLabel& label) { return label.owner.empty() ? "FIELD" : label.owner; }

  static void mark_as_observed(Curve& curve) {
    curve.name += curve.name.empty() ? "observed" : ", observed";
    curve.marks = true;
  }

  const Run& run_;
  double begin_;
  std::optional<double> start_;
  std::vector<Chart> charts_;
};

const std::vector<double>& days_of(const Table& table) {
  static const std::vector<double> none;
  return table.columns.empty() ? none : table.columns.front();
}

/// A curve for each vector that a study is matched to, named by its label.
std::vector<Curve> matched_data(const Run& run) {
  const Table table = sample_table(run.file("matched_data.csv"), table_bytes);
  const int values = table.find("value");
  return values < 0 ? std::vector<Curve>() : by_key(table, 0, values);
}

void add_convergence(const Table& steps, double begin, VectorCharts& charts) {
  constexpr std::array<std::array<const char*, 2>, 4> titles{
      {{"days", "Length of the time step (days)"},
       {"newton_iterations", "Newton iterations in each step"},
       {"linear_iterations", "Linear iterations in each step"},
       {"step_cuts", "Attempts that did not converge"}}};
  for (const auto& [name, title] : titles) {
    const int column = steps.find(name);
    if (column < 0) continue;
    Curve curve{"", steps.columns[0], steps.columns[column]};
    if (!is_zero(curve)) charts.add_to("Convergence", title, as_steps(std::move(curve), begin), true);
  }
}

}  // namespace

double first_day(const Run& run, double first_report) {
  // The rows of a sample begin with the table's first.
  const Table steps = sample_table(run.file("time_steps.csv"), 1000);
  if (steps.keys.empty() || steps.columns.size() < 2) return 0;
  const double begin = steps.columns[0][0] - steps.columns[1][0];
  // A run that release 0.1 began lacks the steps before its checkpoint.
  return begin < first_report ? begin : 0;
}

std::optional<double> start_for_dates(const Run& run, double last_day) {
  constexpr double shortest = 10;
  constexpr double year_9999 = 2'932'532;
  return run.start && last_day >= shortest && *run.start + last_day < year_9999 ? run.start : std::nullopt;
}

std::vector<Chart> reservoir_charts(const Run& run) {
  const Table summary = sample_table(run.file("summary.csv"), table_bytes);
  const Table steps = sample_table(run.file("time_steps.csv"), table_bytes);
  VectorCharts vectors(run, days_of(summary));
  vectors.add_columns(summary);
  VectorCharts effort(run, days_of(steps));
  if (!steps.keys.empty() && steps.columns.size() > 1)
    add_convergence(steps, steps.columns[0][0] - steps.columns[1][0], effort);
  std::vector<Chart> charts = vectors.take();
  // Where the page has no room for all, it drops the last.
  const auto others = std::stable_partition(charts.begin(), charts.end(), [](const Chart& chart) {
    return chart.section == "Field" || chart.section == "Wells" || chart.section == "In place";
  });
  const std::vector<Chart> convergence = effort.take();
  constexpr std::ptrdiff_t latest_place = 70;
  charts.insert(charts.begin() + std::min(others - charts.begin(), latest_place), convergence.begin(),
                convergence.end());
  return charts;
}

std::vector<Chart> study_charts(const Run& run) {
  const Table objective = sample_table(run.file("objective.csv"), table_bytes);
  std::vector<Chart> charts;
  for (std::size_t k = 1; k < objective.names.size(); ++k)
    add(charts, {"Objective", "objective", objective.names[0]},
        {objective.names[k], objective.columns[0], objective.columns[k]});

  const Table curves = sample_table(run.file("curves.csv"), table_bytes);
  std::vector<Curve> measurements = matched_data(run);
  std::erase_if(measurements, [&](const Curve& curve) { return curves.find(curve.name) < 0; });
  std::set<std::string> measured;
  for (const Curve& curve : measurements) {
    if (!is_zero(curve)) measured.insert(curve.name);
  }
  VectorCharts vectors(run, days_of(curves));
  vectors.add_columns(curves, measured);
  for (Curve& curve : measurements) vectors.add_measurements(std::move(curve), false);
  for (Chart& chart : vectors.take()) charts.push_back(std::move(chart));
  return charts;
}

std::vector<Chart> percentile_charts(const Run& run) {
  const Table table = sample_table(run.file("percentiles.csv"), table_bytes);
  std::map<std::string, Curve> measurements;
  for (const Curve& curve : matched_data(run)) measurements[curve.name] = curve;
  VectorCharts vectors(run, days_of(table));
  constexpr int first_vector = 3;
  // Each vector has three columns: P10, P50 and P90.
  for (int k = first_vector; k + 2 < std::ssize(table.names); k += 3) {
    const std::string name = table.names[k].substr(0, table.names[k].rfind(':'));
    const VectorLabel label(name);
    const std::vector<Curve> lows = by_key(table, 0, k);
    const std::vector<Curve> highs = by_key(table, 0, k + 2);
    std::vector<Curve> medians = by_key(table, 0, k + 1);
    for (std::size_t branch = 0; branch < medians.size(); ++branch) {
      Curve& curve = medians[branch];
      if (is_zero(lows[branch]) && is_zero(highs[branch])) continue;
      curve.family = curve.name;
      curve.low = lows[branch].y;
      curve.high = highs[branch].y;
      if (is_well_pressure(label.mnemonic)) {
        blank_while_shut(curve.y, curve.y);
        for (std::vector<double>* edge : {&curve.high, &curve.low}) blank_while_shut(*edge, lows[branch].y);
      }
      vectors.add_curve(label, std::move(curve), true);
    }
    if (measurements.contains(name)) vectors.add_measurements(measurements.at(name), true);
  }
  return vectors.take();
}

}  // namespace fluvia::run::report
