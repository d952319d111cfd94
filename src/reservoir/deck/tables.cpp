#include "reservoir/deck/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reservoir/deck/layouts.hpp"

namespace fluvia::reservoir {
namespace {

void interpolate_defaults(Table& table, int column) {
  const std::vector<double>& x = table.columns[0];
  std::vector<double>& y = table.columns[column];
  const auto is_given = [](double value) { return !std::isnan(value); };
  if (std::ranges::none_of(y, is_given)) table.fail(fmt::format("column {} has only defaults", column + 1));
  y.front() = *std::find_if(y.begin(), y.end(), is_given);
  y.back() = *std::find_if(y.rbegin(), y.rend(), is_given);
  for (std::size_t known = 0, row = 1; row < y.size(); ++row) {
    if (std::isnan(y[row])) continue;
    for (std::size_t gap = known + 1; gap < row; ++gap) {
      y[gap] = std::lerp(y[known], y[row], (x[gap] - x[known]) / (x[row] - x[known]));
    }
    known = row;
  }
}

void convert_columns(const Source& source, std::span<const Item> layout, Table& table) {
  for (std::size_t column = 0; column < layout.size(); ++column) {
    for (double& value : table.columns[column]) value = layout[column].dimension(value, source.units);
  }
}

[[noreturn]] void too_few(const Keyword& keyword, std::size_t given, int count) {
  keyword.fail(
      fmt::format("has data for {} of {} regions; each region's data ends with a slash", given, count));
}

}  // namespace

void Table::fail(const std::string& what) const { throw InputError(where, keyword + ": " + what); }

void Table::require_monotone(int column, int sign, bool strictly) const {
  const std::vector<double>& values = columns[column];
  for (std::size_t row = 1; row < values.size(); ++row) {
    const double rise = sign * (values[row] - values[row - 1]);
    if (rise > 0 || (rise == 0 && !strictly)) continue;
    const char* const rule = strictly ? (sign > 0 ? "rise" : "fall") : (sign > 0 ? "not fall" : "not rise");
    fail(fmt::format("column {} must {} from row {} to row {}", column + 1, rule, row, row + 1));
  }
}

void Table::require_range(int column, double low, double high) const {
  for (std::size_t row = 0; row < columns[column].size(); ++row) {
    const double value = columns[column][row];
    if (value >= low && value <= high) continue;
    fail(fmt::format("column {} of row {} must be {}", column + 1, row + 1,
                     low > 0 ? "positive" : fmt::format("from {} to {}", low, high)));
  }
}

Table make_table(const std::string& keyword, const Location& where, std::span<const double> numbers,
                 const std::vector<double>& units) {
  Table table{keyword, where, std::vector<std::vector<double>>(units.size())};
  if (numbers.empty() || numbers.size() % units.size() != 0) {
    table.fail(fmt::format("{} numbers do not fill rows of {}", numbers.size(), units.size()));
  }
  for (std::size_t at = 0; at < numbers.size(); ++at) {
    table.columns[at % units.size()].push_back(numbers[at] * units[at % units.size()]);
  }
  if (std::ranges::any_of(table.columns[0], [](double x) { return std::isnan(x); })) {
    table.fail("column 1 cannot be defaulted");
  }
  for (int column = 1; column < std::ssize(units); ++column) interpolate_defaults(table, column);
  return table;
}

Table make_table(const Source& source, const std::string& keyword, const Location& where,
                 std::span<const double> numbers, std::span<const Item> columns) {
  Table table = make_table(keyword, where, numbers, std::vector<double>(columns.size(), 1));
  convert_columns(source, columns, table);
  return table;
}

std::vector<double> table_numbers(const Keyword& keyword, const deck::Numbers& numbers) {
  if (numbers.size() > 10'000'000)
    keyword.fail(fmt::format("has a table of {} numbers; check its repeat counts", numbers.size()));
  return numbers.expand();
}

std::vector<Table> read_tables(const Keyword& keyword, int count, const std::vector<double>& units) {
  if (std::ssize(keyword.tables) < count) too_few(keyword, keyword.tables.size(), count);
  std::vector<Table> tables;
  for (int region = 0; region < count; ++region) {
    const deck::Numbers& numbers = keyword.tables[region];
    if (numbers.empty() && region > 0) {
      tables.push_back(tables.back());
      continue;
    }
    tables.push_back(make_table(keyword.name, numbers.where(), table_numbers(keyword, numbers), units));
    tables.back().require_monotone(0, 1, true);
  }
  return tables;
}

std::vector<Table> read_tables(const Source& source, const Keyword& keyword, int count) {
  const std::span<const Item> columns = layout_of(keyword.name);
  std::vector<Table> tables = read_tables(keyword, count, std::vector<double>(columns.size(), 1));
  for (Table& table : tables) convert_columns(source, columns, table);
  return tables;
}

std::vector<NamedRecord> region_records(const Source& source, const Keyword& keyword, int count) {
  if (std::ssize(keyword.records) < count) too_few(keyword, keyword.records.size(), count);
  std::vector<NamedRecord> records;
  for (int region = 0; region < count; ++region) {
    const Record& record = keyword.records[region];
    records.emplace_back(source, record.empty() && region > 0 ? records.back().record() : record);
  }
  return records;
}

}  // namespace fluvia::reservoir
