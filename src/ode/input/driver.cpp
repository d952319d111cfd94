#include "ode/input/driver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "formats/fill_marks.hpp"
#include "formats/unit_names.hpp"
#include "ode/input/spline.hpp"
#include "ode/input/split_table.hpp"

namespace fluvia::ode {
namespace {

using formats::TomlValue;

struct Series {
  std::vector<double> times;  ///< Strictly ascending, and at least one.
  std::vector<double> values;
};

/// The selected column, in the model's unit.
std::vector<double> read_values(const TomlValue& entry, formats::SeriesTable& table) {
  const std::vector<double> values = table.values();
  refuse_fill_marks(table, values);
  return !entry.has_rows() && entry["unit"] ? table.values_in(entry["unit"].text()) : values;
}

Series read_table(const TomlValue& entry, const formats::TableSource& source, DriverClock& clock,
                  std::vector<std::string>& notes) {
  formats::SeriesTable table(source, entry.has_rows() ? "" : entry["column"].text(""));
  Series series{model_times(table, clock, notes), read_values(entry, table)};
  std::ranges::copy(table.notes(), std::back_inserter(notes));
  return series;
}

/// A series for each value of the column that `by` names.
std::map<double, Series> read_own_series(const TomlValue& entry, const formats::TableSource& source,
                                         DriverClock& clock, DriverSources sources) {
  formats::SeriesTable table(source, "", formats::SeriesTable::Values::measurements);
  const SplitTable split = split_table(table, entry["by"], sources.sweep);
  if (split.columns.size() > 1 && !entry["column"])
    entry["column"].fail("is needed, since the table has several columns of values");
  table.select(split.columns[0]);
  // A table of one series also finds a unit at the end of its column's name.
  formats::SeriesTable column(source, entry["column"].text(table.name()));
  const std::vector<double> times = model_times(table, clock, sources.notes);
  const std::vector<double> values = read_values(entry, column);
  for (const auto* read : {&table, &column})
    std::ranges::copy(read->notes(), std::back_inserter(sources.notes));
  std::map<double, Series> all;
  for (const auto& [key, rows] : split.parts) {
    Series& series = all[key];
    for (const int row : rows) {
      if (!series.times.empty() && times[row] <= series.times.back())
        throw InputError(table.location(row), "the times of each run must rise");
      series.times.push_back(times[row]);
      series.values.push_back(values[row]);
    }
  }
  return all;
}

Series read_points(const TomlValue& entry) {
  Series series{entry["times"].numbers(), entry["values"].numbers()};
  if (series.times.empty() || series.times.size() != series.values.size()) {
    entry.fail(fmt::format("has {} times and {} values", series.times.size(), series.values.size()));
  }
  if (std::ranges::adjacent_find(series.times, std::greater_equal()) != series.times.end()) {
    entry["times"].fail("must ascend");
  }
  return series;
}

/// Makes the series end one period after its start, on its first value.
void close_cycle(Series& series, const TomlValue& entry, bool may_jump) {
  const double span = series.times.back() - series.times.front();
  const double period = entry["period"].positive(span);
  if (period == 0 || period < span * (1 - 1e-12)) {
    entry.fail(fmt::format("needs a period above 0, and of at least its series' length of {}", span));
  }
  if (period > span * (1 + 1e-12)) {
    series.times.push_back(series.times.front() + period);
    series.values.push_back(series.values.front());
  }
  const auto [lowest, highest] = std::ranges::minmax(series.values);
  if (!may_jump && std::abs(series.values.back() - series.values.front()) > 1e-6 * (highest - lowest)) {
    entry.fail(
        fmt::format("repeats, but starts at {} and ends at {}; make them equal, or give a longer period",
                    series.values.front(), series.values.back()));
  }
}

std::vector<Piece> pieces_of(const Series& series, const std::string& interpolation, bool periodic) {
  const std::vector<double>& times = series.times;
  const std::vector<double>& values = series.values;
  const bool cubic = (interpolation == "cubic" || interpolation == "monotone") && times.size() > 1;
  std::vector<double> slopes;
  if (cubic) slopes = (interpolation == "cubic" ? spline_slopes : monotone_slopes)(times, values, periodic);
  std::vector<Piece> pieces;
  if (!periodic) pieces.push_back({times.front(), times.front(), values.front()});
  for (std::size_t i = 0; i + 1 < times.size(); ++i) {
    const double width = times[i + 1] - times[i];
    const double secant = (values[i + 1] - values[i]) / width;
    if (cubic) {
      const double bend = (slopes[i] + slopes[i + 1] - 2 * secant) / width;
      pieces.push_back(
          {times[i + 1], times[i], values[i], slopes[i], (secant - slopes[i]) / width - bend, bend / width});
    } else {
      pieces.push_back({times[i + 1], times[i], values[i], interpolation == "step" ? 0 : secant});
    }
  }
  if (!periodic) pieces.push_back({std::numeric_limits<double>::infinity(), times.back(), values.back()});
  return pieces;
}

/// How far the pieces go beyond the range of the series, as a share of that range.
double overshoot(const std::vector<Piece>& pieces, const Series& series) {
  const auto [lowest, highest] = std::ranges::minmax(series.values);
  double most = 0;
  for (const Piece& piece : pieces) {
    const double width = piece[PieceColumn::end] - piece[PieceColumn::origin];
    if (!std::isfinite(width)) continue;
    for (const double share : {0.25, 0.5, 0.75}) {
      double value = 0;
      for (int k = PieceColumn::count - 1; k >= PieceColumn::coefficients; --k)
        value = value * share * width + piece[k];
      most = std::max({most, value - highest, lowest - value});
    }
  }
  return highest > lowest ? most / (highest - lowest) : 0;
}

}  // namespace

void refuse_fill_marks(const formats::SeriesTable& table, const std::vector<double>& values) {
  double largest = -1;
  for (const double value : values) {
    if (!formats::is_fill_mark(value)) largest = std::max(largest, std::abs(value));
  }
  for (int row = 0; row < table.rows() && largest >= 0; ++row) {
    const double value = values[row];
    const bool stands_out = std::abs(value) > 1e19 ? std::abs(value) > 1e30 : -value > 2 * largest;
    if (formats::is_fill_mark(value) && stands_out)
      throw InputError(table.location(row),
                       fmt::format("{} seems to mean no data; delete the row, or fill it in", value));
  }
}

std::vector<double> model_times(formats::SeriesTable& table, DriverClock& clock,
                                std::vector<std::string>& notes) {
  if (clock.is_named) return table.times_in(clock.unit, clock.start);
  const std::string remedy = R"(name the model's unit of time in time.unit, such as "s" or "day")";
  if (table.has_dates()) throw InputError(table.location(0), "the times are dates; " + remedy);
  const std::string unit = table.time_unit();
  if (unit.empty()) return table.times();
  if (clock.unit.empty()) {
    clock.unit = unit;
    notes.push_back(
        fmt::format("{}: its times are in {}, which is taken for the model's unit; if it is not, {}",
                    table.location(0).file, unit, remedy));
  }
  if (std::abs(formats::unit_factor(unit, clock.unit).value_or(0) - 1) > 1e-12) {
    throw InputError(table.header_location(),
                     fmt::format("these times are in {}, and {} in {}; {}", unit,
                                 clock.is_declared ? "the model's" : "another driver's", clock.unit, remedy));
  }
  return table.times();
}

DriverClock read_clock(const TomlValue& time, const std::string& declared) {
  DriverClock clock{
      .unit = time["unit"].text(""), .is_named = time["unit"].exists(), .start = {.key = "time.date"}};
  if (clock.is_named && !formats::unit_factor(clock.unit, "s"))
    time["unit"].fail("must be a unit of time, such as s, ms, h or day");
  clock.is_declared = !clock.is_named && !declared.empty() && formats::unit_factor(declared, "s");
  if (clock.is_declared) clock.unit = declared;
  if (time["date"]) clock.start.seconds = time["date"].time_stamp();
  return clock;
}

Driver read_driver(const TomlValue& entry, DriverClock& clock, DriverSources sources) {
  std::string interpolation = "monotone";
  bool periodic = false;
  const bool bare = entry.has_rows();
  if (!bare) {
    entry.allow_only(
        {"file", "column", "unit", "by", "times", "values", "interpolation", "periodic", "period"});
    interpolation = entry["interpolation"].choice({"monotone", "cubic", "linear", "step"}, interpolation);
    periodic = entry["periodic"].boolean(entry["period"].exists());
    if (entry["file"] && (entry["times"] || entry["values"]))
      entry.fail("takes a file, or times and values, but not both");
    if (entry["by"] && (periodic || !entry["file"]))
      entry["by"].fail("needs a file, and a series that does not repeat");
  }
  Driver driver{.name = entry.key(), .first_time = -HUGE_VAL, .last_time = HUGE_VAL};
  double beyond = 0;
  const auto add = [&](double key, Series series) {
    if (periodic) close_cycle(series, entry, interpolation == "step");
    const std::vector<Piece> pieces = pieces_of(series, interpolation, periodic);
    beyond = std::max(beyond, overshoot(pieces, series));
    driver.add_variant(key, pieces);
    driver.first_time = std::max(driver.first_time, series.times.front());
    driver.last_time = std::min(driver.last_time, series.times.back());
  };
  if (bare || entry["file"]) {
    const formats::TableSource source = bare ? entry.rows() : entry["file"].rows();
    source.list_in(sources.files);
    if (bare || !entry["by"]) {
      add(0, read_table(entry, source, clock, sources.notes));
    } else {
      driver.selector = sources.sweep.place_of(entry["by"].text());
      for (const auto& [key, series] : read_own_series(entry, source, clock, sources)) add(key, series);
    }
  } else {
    add(0, read_points(entry));
  }
  if (periodic) driver.period = driver.last_time - driver.first_time;
  if (beyond > 0.1) {
    sources.notes.push_back(
        fmt::format("{}: the spline of {} leaves the range of its data by {:.3g} times that range; "
                    "interpolation = \"monotone\" stays within it",
                    entry.location().text(), entry.key(), beyond));
  }
  return driver;
}

}  // namespace fluvia::ode
