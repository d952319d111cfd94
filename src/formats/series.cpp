#include "formats/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/calendar.hpp"
#include "base/text.hpp"

namespace fluvia::formats {
namespace {

struct NamedUnit {
  std::string name;
  Unit unit;
};

std::string column_name(const CsvTable& table, int column) {
  return column < std::ssize(table.header()) ? table.header()[column] : "";
}

/// 2 for a name that can only be the time's, 1 for one that may be, and else 0.
int timeliness(const std::string& name) {
  const std::string word = name.substr(0, name.find_first_of(" _(["));
  const std::string plain = to_lower(word);
  if (word == "t" || plain == "time" || plain == "seconds") return 2;
  const auto unit = parse_unit(name);
  return plain.size() > 2 && plain != "min" && unit && unit->measures(0, 1) ? 1 : 0;
}

/// pandas and R number the rows in a first column without a name.
bool starts_with_index(const CsvTable& table) {
  const std::string name = to_lower(column_name(table, 0));
  if (table.columns() < 3 || table.header().empty() ||
      !(name.empty() || name == "index" || name == "unnamed: 0"))
    return false;
  if (std::ranges::any_of(table.header(), [](const std::string& other) { return timeliness(other) > 0; }))
    return true;
  for (int row = 0; row < table.rows(); ++row) {
    if (!table.is_number(row, 0) || table.number(row, 0) != table.number(0, 0) + row) return false;
  }
  return true;
}

/// The text in the last brackets.
std::string_view bracketed(std::string_view name) {
  const std::size_t open = name.find_last_of("([");
  if (open == std::string_view::npos) return {};
  return trim(name.substr(open + 1, name.find_first_of(")]", open) - open - 1));
}

/// The longest run of last words that is a unit like `wanted`, as in `rain_mm_per_day` or `Q cfs`.
std::optional<NamedUnit> unit_in_ending(const std::string& name, const Unit& wanted) {
  for (std::size_t start = name.size() > 100 ? name.size() - 100 : 0; start < name.size(); ++start) {
    if (start > 0 && std::string_view(" _.").find(name[start - 1]) == std::string_view::npos) continue;
    const auto unit = parse_unit(name.substr(start));
    if (unit && unit->measures(wanted.length, wanted.time)) return NamedUnit{name.substr(start), *unit};
  }
  return {};
}

/// A unit like `wanted` that a title gives in brackets or after "in".
std::optional<NamedUnit> unit_in_title(const std::string& title, const Unit& wanted) {
  for (std::size_t at = 0; at < title.size(); ++at) {
    const bool after_in = at >= 4 && title.compare(at - 4, 4, " in ") == 0;
    if (!after_in && !(at > 0 && (title[at - 1] == '(' || title[at - 1] == '['))) continue;
    std::string words = title.substr(at, 40);
    words = words.substr(0, words.find_first_of(")],;\t\r\n"));
    if (words.ends_with('.')) words.pop_back();
    const auto unit = parse_leading_unit(words);
    if (unit && unit->measures(wanted.length, wanted.time)) return NamedUnit{words, *unit};
  }
  return {};
}

const char* kind_of(const Unit& unit) {
  if (unit.measures(0, 1)) return "time, such as s, min, h or d";
  if (unit.measures(1, 0)) return "length, such as m, cm or ft";
  return unit.measures(1, -1) ? "rate, such as mm/h or in/day" : "discharge, such as m3/s, l/s or cfs";
}

}  // namespace

SeriesTable::SeriesTable(const std::filesystem::path& path, const std::string& column, Values kind)
    : table_(path) {
  if (table_.rows() == 0) throw InputError(table_.header_location(), "the series has no rows");
  bool units_row = table_.rows() > 1 && !table_.header().empty();
  for (int k = 0; k < table_.columns(); ++k) {
    const std::string_view cell = table_.text(0, k);
    const bool starts_with_digit = !cell.empty() && std::isdigit(static_cast<unsigned char>(cell[0])) != 0;
    units_row = units_row && !starts_with_digit && !table_.is_number(0, k);
  }
  first_row_ = units_row ? 1 : 0;
  choose_columns(column, kind);
}

bool SeriesTable::has_stamps(int column) const {
  return parse_time_stamp(table_.text(first_row_, column)).has_value();
}

void SeriesTable::choose_columns(const std::string& column, Values kind) {
  std::vector<int> columns;
  const int named = column.empty() ? -1 : table_.column(column);
  for (int k = starts_with_index(table_) ? 1 : 0; k < table_.columns(); ++k) {
    if (k != named) columns.push_back(k);
  }
  if (columns.empty()) throw InputError(location(0), "the series has no column of times");
  time_ = std::ranges::max(columns, {}, [&](int k) {
    const int by_name = timeliness(column_name(table_, k));
    if (by_name == 2 && table_.has_numbers(k)) return 4;
    return has_stamps(k) ? 3 : by_name;
  });
  std::erase(columns, time_);
  for (const int k : columns) {
    if (parse_time_stamp(fmt::format("{} {}", table_.text(first_row_, time_), table_.text(first_row_, k))) &&
        !table_.text(first_row_, k).empty() && has_stamps(time_))
      time_of_day_ = k;
  }
  if (time_of_day_) std::erase(columns, *time_of_day_);
  if (kind == Values::numbers && columns.size() > 1)
    std::erase_if(columns, [&](int k) { return !table_.has_numbers(k); });
  if (named < 0 && columns.size() != 1)
    throw InputError(location(0),
                     fmt::format("a series has two columns, time and value, not {}", columns.size() + 1));
  value_ = named < 0 ? columns[0] : named;
}

std::vector<double> SeriesTable::rising(std::vector<double> times) const {
  for (int row = 1; row < rows(); ++row) {
    if (times[row] > times[row - 1]) continue;
    throw InputError(location(row),
                     fmt::format("times must rise, but {} follows {}", table_.text(first_row_ + row, time_),
                                 table_.text(first_row_ + row - 1, time_)));
  }
  return times;
}

std::vector<double> SeriesTable::times() const {
  const std::string_view first = table_.text(first_row_, time_);
  if (has_stamps(time_))
    throw InputError(
        location(0),
        fmt::format("\"{}\" is a date; count the times from the start, in the model's unit", first));
  if (std::ranges::count(first, '/') == 2)
    throw InputError(
        location(0),
        fmt::format("in \"{}\" the day or the month could come first; write dates like 2024-05-01 06:30",
                    first));
  return rising(table_.numbers(time_, first_row_));
}

std::vector<double> SeriesTable::stamps() const {
  std::vector<double> all;
  for (int row = first_row_; row < table_.rows(); ++row) {
    std::string stamp(table_.text(row, time_));
    if (time_of_day_) stamp.append(" ").append(table_.text(row, *time_of_day_));
    const auto moment = parse_time_stamp(stamp);
    if (!moment)
      throw InputError(table_.location(row), fmt::format("\"{}\" is no date like 2024-05-01 06:30", stamp));
    all.push_back(*moment);
  }
  return rising(all);
}

std::vector<double> SeriesTable::seconds(CaseStart& start) {
  if (!has_stamps(time_)) {
    std::vector<double> all = times();
    const double factor = conversion(time_, {.time = 1});
    for (double& time : all) time *= factor;
    return all;
  }
  std::vector<double> all = stamps();
  if (!start.seconds) {
    start = {all.front(), location(0).file};
    notes_.push_back(fmt::format("{}: time 0 is its first time stamp, {}", start.taken_from,
                                 table_.text(first_row_, time_)));
  }
  if (!start.taken_from.empty() && all.front() != *start.seconds) {
    throw InputError(
        location(0),
        fmt::format("this series starts at another moment than {}; say in time.start when the run does",
                    start.taken_from));
  }
  for (double& time : all) time -= *start.seconds;
  return all;
}

std::vector<double> SeriesTable::values_in(const Unit& wanted) {
  std::vector<double> all = values();
  const double factor = conversion(value_, wanted);
  for (double& value : all) value *= factor;
  return all;
}

double SeriesTable::conversion(int column, const Unit& wanted) {
  const std::string name = column_name(table_, column);
  std::string_view stated = first_row_ > 0 ? table_.text(0, column) : "";
  if (!bracketed(stated).empty()) stated = bracketed(stated);
  if (stated.empty()) stated = bracketed(name);
  const auto refuse = [&](std::string_view unit, std::string_view what) {
    return InputError(table_.header_location(),
                      fmt::format("\"{}\" in the column \"{}\" {}", unit, name, what));
  };
  std::optional<NamedUnit> found;
  if (stated.empty()) {
    found = unit_in_ending(name, wanted);
    if (found && to_lower(found->name) == "in")
      throw refuse("in", "may mean inches or not; put the unit in brackets");
    if (!found && wanted.measures(1, -1)) found = unit_in_ending(name, {.length = 1});
    if (!found) found = unit_in_title(table_.title(), wanted);
    if (!found) return 1;
  } else if (const auto unit = parse_leading_unit(stated)) {
    found = {std::string(stated), *unit};
  }
  if (found && wanted.measures(1, -1) && found->unit.measures(1, 0))
    throw refuse(found->name,
                 "is a depth, which could fall before or after its time; give a rate, such as mm/h");
  if (!found || !found->unit.measures(wanted.length, wanted.time))
    throw refuse(found ? found->name : stated, fmt::format("is no unit of {}", kind_of(wanted)));
  const double factor = found->unit.size / wanted.size;
  if (std::abs(factor - 1) < 1e-12) return 1;
  notes_.push_back(fmt::format("{}: its {} are converted from {}", location(0).file,
                               column == time_ ? "times" : "values", found->name));
  return factor;
}

Series read_series(const std::filesystem::path& path, const std::string& column) {
  const SeriesTable table(path, column);
  return {table.times(), table.values()};
}

}  // namespace fluvia::formats
