#include "formats/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::formats {
namespace {

std::string column_name(const CsvTable& table, int column) {
  return column < std::ssize(table.header()) ? table.header()[column] : "";
}

/// 2 for a name that can only be the time's, 1 for one that may be, and else 0.
int timeliness(const std::string& name) {
  const std::string word = name.substr(0, name.find_first_of(" _(["));
  const std::string plain = to_lower(word);
  if (word == "t" || plain == "time" || plain == "seconds") return 2;
  if (plain.size() <= 2 || plain == "min" || !starts_with_everyday_unit(name)) return 0;
  return unit_factor(name, "s") ? 1 : 0;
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

/// The longest run of last words that is a unit like `wanted`, as in `rain_mm_per_day`, `Q_l_s` or `Q cfs`.
std::string unit_in_ending(const std::string& name, std::string_view wanted) {
  for (std::size_t start = name.size() > 100 ? name.size() - 100 : 0; start < name.size(); ++start) {
    if (start > 0 && std::string_view(" _./").find(name[start - 1]) == std::string_view::npos) continue;
    std::string words = name.substr(start);
    if (!starts_with_everyday_unit(words)) continue;
    if (unit_factor(words, wanted)) return words;
    const std::size_t gap = words.find_last_of("_.");
    if (gap != std::string::npos && unit_factor(words.replace(gap, 1, "/"), wanted)) return words;
  }
  return {};
}

/// A unit like `wanted` that a title gives in brackets or after "in".
std::string unit_in_title(const std::string& title, std::string_view wanted) {
  for (std::size_t at = 0; at < title.size(); ++at) {
    const bool after_in = at >= 4 && title.compare(at - 4, 4, " in ") == 0;
    if (!after_in && !(at > 0 && (title[at - 1] == '(' || title[at - 1] == '['))) continue;
    std::string words = title.substr(at, 40);
    words = words.substr(0, words.find_first_of(")],;\t\n"));
    if (words.ends_with('.')) words.pop_back();
    if (starts_with_everyday_unit(words) && leading_unit_factor(words, wanted)) return words;
  }
  return {};
}

bool is_rate_of_rain(std::string_view unit) { return unit.starts_with("mm/"); }

}  // namespace

SeriesTable::SeriesTable(const TableSource& source, const std::string& column, Values kind)
    : table_(source), kind_(kind) {
  if (table_.rows() == 0) throw InputError(table_.header_location(), "the series has no rows");
  bool units_row = table_.rows() > 1 && !table_.header().empty();
  for (int k = 0; k < table_.columns(); ++k) {
    const std::string_view cell = table_.text(0, k);
    const bool starts_with_digit = !cell.empty() && std::isdigit(static_cast<unsigned char>(cell[0])) != 0;
    units_row = units_row && !starts_with_digit && !table_.is_number(0, k);
  }
  first_row_ = units_row ? 1 : 0;
  choose_columns(column);
}

bool SeriesTable::has_stamps(int column) const { return is_time_stamp(table_.text(first_row_, column)); }

void SeriesTable::choose_columns(const std::string& column) {
  std::vector<int> columns;
  const int named = column.empty() ? -1 : table_.column_with_any_unit(column);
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
    if (is_time_stamp(fmt::format("{} {}", table_.text(first_row_, time_), table_.text(first_row_, k))) &&
        !table_.text(first_row_, k).empty() && has_stamps(time_))
      time_of_day_ = k;
  }
  if (time_of_day_) std::erase(columns, *time_of_day_);
  const auto is_remark = [&](int k) {
    const bool is_label =
        kind_ == Values::measurements && column_name(table_, k).find(':') != std::string::npos;
    return !is_label && !table_.has_numbers(k);
  };
  if (kind_ != Values::text && columns.size() > 1) std::erase_if(columns, is_remark);
  if (named >= 0) columns = {named};
  if (columns.empty() || (columns.size() > 1 && kind_ != Values::measurements))
    throw InputError(location(0),
                     fmt::format("a series has two columns, time and value, not {}", columns.size() + 1));
  columns_ = columns;
  value_ = columns[0];
}

bool SeriesTable::names_time() const { return has_dates() || timeliness(column_name(table_, time_)) > 0; }

std::string SeriesTable::time_unit() const { return has_dates() ? "" : unit_of(time_, "s"); }

std::string SeriesTable::name() const { return std::string(without_unit(column_name(table_, value_))); }

std::vector<double> SeriesTable::rising(std::vector<double> times) const {
  for (int row = 1; row < rows() && kind_ != Values::measurements; ++row) {
    if (times[row] > times[row - 1]) continue;
    throw InputError(location(row),
                     fmt::format("times must rise, but {} follows {}", table_.text(first_row_ + row, time_),
                                 table_.text(first_row_ + row - 1, time_)));
  }
  return times;
}

std::vector<double> SeriesTable::times() const { return rising(table_.numbers(time_, first_row_)); }

std::string SeriesTable::stamp(int row) const {
  const std::string date(table_.text(first_row_ + row, time_));
  return time_of_day_ ? fmt::format("{} {}", date, table_.text(first_row_ + row, *time_of_day_)) : date;
}

/// Dates such as 01/05/2024 are read in the order that fits them all, if only one does.
std::vector<double> SeriesTable::stamps() const {
  const auto readable = [&](DateOrder order) {
    std::vector<double> all;
    for (int row = 0; row < rows(); ++row) {
      const auto moment = parse_time_stamp(stamp(row), order);
      if (!moment) break;
      all.push_back(*moment);
    }
    return all;
  };
  std::vector<double> all = readable(DateOrder::unknown);
  if (std::ssize(all) == rows()) return rising(all);
  all = readable(DateOrder::day_first);
  const std::vector<double> other = readable(DateOrder::month_first);
  if (other.size() > all.size()) all = other;
  if (const int row = static_cast<int>(all.size()); row < rows())
    throw InputError(location(row), fmt::format("\"{}\" is no date like 2024-05-01 06:30", stamp(row)));
  if (other.size() == all.size() && other != all) {
    throw InputError(
        location(0),
        fmt::format("in \"{}\" the day or the month could come first; write dates like 2024-05-01 06:30",
                    stamp(0)));
  }
  return rising(all);
}

/// A spreadsheet saves a date without its format as the days since 1900, with the time of day as a fraction.
void SeriesTable::refuse_day_numbers(const std::vector<double>& times) const {
  constexpr double year_1970 = 25569;
  constexpr double year_2100 = 73051;
  const auto [first, last] = std::ranges::minmax(times);
  if (first < year_1970 || last > year_2100 || last > 1.2 * first || !time_unit().empty()) return;
  if (std::ranges::all_of(times, [](double time) { return time == std::floor(time); }) &&
      to_lower(column_name(table_, time_)).find("date") == std::string::npos)
    return;
  throw InputError(location(0), fmt::format("{} may be a spreadsheet's number for a date; save it like "
                                            "2024-05-01 06:30, or name its unit, as in \"time (s)\"",
                                            stamp(0)));
}

std::vector<double> SeriesTable::times_in(std::string_view wanted, CaseStart& start) {
  if (!has_dates()) {
    std::vector<double> all = times();
    if (kind_ != Values::measurements) refuse_day_numbers(all);
    const double factor = conversion(time_, wanted);
    for (double& time : all) time *= factor;
    return all;
  }
  std::vector<double> all = stamps();
  if (!start.seconds) {
    start.seconds = all.front();
    start.taken_from = location(0).file;
    notes_.push_back(fmt::format("{}: time 0 is its first time stamp, {}", start.taken_from,
                                 table_.text(first_row_, time_)));
  }
  if (!start.taken_from.empty() && all.front() != *start.seconds) {
    throw InputError(location(0),
                     fmt::format("this series starts at another moment than {}; say in {} when the run does",
                                 start.taken_from, start.key));
  }
  const double seconds = unit_factor(wanted, "s").value_or(1);
  for (double& time : all) time = (time - *start.seconds) / seconds;
  return all;
}

std::vector<double> SeriesTable::values_in(std::string_view wanted) {
  std::vector<double> all = values();
  const double factor = factor_to(wanted);
  for (double& value : all) value *= factor;
  return all;
}

/// A unit in brackets or in the row of units counts whatever it is. Other words count if they are like
/// `wanted`.
std::string SeriesTable::unit_of(int column, std::string_view wanted) const {
  const std::string name = column_name(table_, column);
  const std::string_view below = first_row_ > 0 ? table_.text(0, column) : "";
  for (const std::string_view stated : {bracketed(below), below, bracketed(name)}) {
    if (!stated.empty() && stated != "-") return std::string(stated);
  }
  // The name of a measurement ends in that of a well.
  if (kind_ == Values::measurements && column != time_) return {};
  // A lone letter names a quantity: h is a height, and L a level.
  std::string found = column != time_ && name.size() == 1 ? "" : unit_in_ending(name, wanted);
  if (found.empty() && is_rate_of_rain(wanted)) found = unit_in_ending(name, "mm");
  if (to_lower(found) == "in") {
    throw InputError(
        header_location(),
        fmt::format("\"in\" in the column \"{}\" may mean inches or not; put the unit in brackets", name));
  }
  return found.empty() ? unit_in_title(table_.title(), wanted) : found;
}

double SeriesTable::conversion(int column, std::string_view wanted) {
  const std::string unit = unit_of(column, wanted);
  if (unit.empty()) return 1;
  auto factor = leading_unit_factor(unit, wanted);
  // A kilogram of water on a square metre is a millimetre deep.
  if (!factor && is_rate_of_rain(wanted))
    factor = unit_factor(unit, fmt::format("kg/m2{}", wanted.substr(2)));
  if (!factor) {
    const bool is_depth = is_rate_of_rain(wanted) && leading_unit_factor(unit, "mm");
    const std::string fault =
        is_depth ? "is a depth, which could fall before or after its time; give a rate, such as mm/h"
                 : fmt::format("is no unit that can be converted to {}", wanted);
    throw InputError(header_location(),
                     fmt::format("\"{}\" in the column \"{}\" {}", unit, column_name(table_, column), fault));
  }
  if (std::abs(*factor - 1) < 1e-12) return 1;
  const std::string values = kind_ == Values::measurements ? "values of " + name() : "values";
  notes_.push_back(fmt::format("{}: its {} are converted from {}", location(0).file,
                               column == time_ ? "times" : values, unit));
  return *factor;
}

}  // namespace fluvia::formats
