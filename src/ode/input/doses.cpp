#include "ode/input/doses.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.hpp"
#include "ode/input/split_table.hpp"

namespace fluvia::ode {
namespace {

using formats::TomlValue;

struct Dose {
  double time;
  double amount;
  double duration;  ///< 0 for a bolus.
  Location where;
};

/// A dose for each row.
std::vector<Dose> doses_in_table(formats::SeriesTable& table, const std::vector<int>& columns,
                                 DriverClock& clock, std::vector<std::string>& notes) {
  const std::vector<double> times = model_times(table, clock, notes);
  std::vector<Dose> doses;
  for (int row = 0; row < table.rows(); ++row) doses.push_back({times[row], NAN, 0, table.location(row)});
  for (const int column : columns) {
    table.select(column);
    const std::string name = to_lower(table.name());
    const bool is_duration = name == "duration";
    if (!is_duration && name != "amount" && columns.size() > 1) {
      throw InputError(table.header_location(),
                       fmt::format("a table of doses has a time, an amount and a duration, but no \"{}\"; "
                                   "for a column that picks each run's rows, set by",
                                   table.name()));
    }
    const double factor = is_duration && !clock.unit.empty() ? table.factor_to(clock.unit) : 1;
    for (int row = 0; row < table.rows(); ++row) {
      if (!is_duration) doses[row].amount = table.value(row);
      if (is_duration && !table.text(row).empty()) doses[row].duration = factor * table.value(row);
    }
  }
  if (std::isnan(doses[0].amount))
    throw InputError(table.header_location(), "the doses have no column \"amount\"");
  std::ranges::copy(table.notes(), std::back_inserter(notes));
  return doses;
}

std::vector<Dose> doses_in_keys(const TomlValue& entry) {
  const std::vector<double> times = entry["times"].numbers();
  const auto for_each_time = [&](const TomlValue& key) {
    if (key.is_number()) return std::vector<double>(times.size(), key.number());
    if (key.numbers().size() != times.size()) key.fail("must be one number, or one for each time");
    return key.numbers();
  };
  const std::vector<double> amounts = for_each_time(entry["amount"]);
  const std::vector<double> durations =
      entry["duration"] ? for_each_time(entry["duration"]) : std::vector<double>(times.size());
  std::vector<Dose> doses;
  for (std::size_t k = 0; k < times.size(); ++k)
    doses.push_back({times[k], amounts[k], durations[k], entry["times"].location()});
  return doses;
}

std::vector<Piece> dose_pieces(const std::vector<Dose>& doses, double start) {
  struct Change {
    double bolus = 0;
    double rate = 0;
    int infusions = 0;
  };
  std::map<double, Change> changes;
  for (const auto& [time, amount, duration, where] : doses) {
    if (time < start)
      throw InputError(where, fmt::format("the dose at {} comes before the start; change time.start", time));
    if (duration < 0) throw InputError(where, "a duration cannot be negative");
    if (time + duration == time) {
      changes[time].bolus += amount;
      continue;
    }
    for (const int sign : {1, -1}) {
      Change& change = changes[sign > 0 ? time : time + duration];
      change.rate += sign * amount / duration;
      change.infusions += sign;
    }
  }
  std::vector<Piece> pieces = {{HUGE_VAL, start}};
  int infusions = 0;
  for (const auto& [time, change] : changes) {
    Piece next = pieces.back();
    pieces.back()[PieceColumn::end] = time;
    if (change.bolus != 0) {
      next[DoseColumn::boluses] += 1;
      next[DoseColumn::amount] = change.bolus;
    }
    infusions += change.infusions;
    next[DoseColumn::infusion_rate] = infusions > 0 ? next[DoseColumn::infusion_rate] + change.rate : 0;
    pieces.push_back(next);
  }
  return pieces;
}

}  // namespace

Driver read_doses(const TomlValue& entry, double start, DriverClock& clock, DriverSources sources) {
  entry.allow_only({"file", "by", "times", "amount", "duration", "scale"});
  Driver driver{.name = entry.key(), .first_time = -HUGE_VAL, .last_time = HUGE_VAL};
  if (!entry["file"]) {
    if (entry["by"]) entry["by"].fail("needs a file");
    driver.pieces = dose_pieces(doses_in_keys(entry), start);
    return driver;
  }
  if (entry["times"] || entry["amount"] || entry["duration"])
    entry.fail("takes a file, or times and an amount, but not both");
  const formats::TableSource source = entry["file"].rows();
  source.list_in(sources.files);
  formats::SeriesTable table(source, "", formats::SeriesTable::Values::measurements);
  const SplitTable split = split_table(table, entry["by"], sources.sweep, MissingRows::allowed);
  driver.selector = split.selector;
  // A run without rows takes the first pieces, which hold no dose.
  if (split.selector) {
    driver.pieces = dose_pieces({}, start);
    const auto [axis, column] = sources.sweep.axis_of(*split.selector);
    for (long long point = 0; point < axis->count; ++point) {
      if (split.parts.contains(axis->value(point, column))) continue;
      sources.notes.push_back(fmt::format("{}: runs without a row get no dose; the first has {} = {}",
                                          source.name.string(), entry["by"].text(),
                                          axis->value(point, column)));
      break;
    }
  }
  const std::vector<Dose> all = doses_in_table(table, split.columns, clock, sources.notes);
  for (const auto& [key, rows] : split.parts) {
    std::vector<Dose> doses;
    for (const int row : rows) doses.push_back(all[row]);
    driver.add_variant(key, dose_pieces(doses, start));
  }
  return driver;
}

}  // namespace fluvia::ode
