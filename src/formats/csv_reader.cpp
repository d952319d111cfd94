#include "formats/csv_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/files.hpp"
#include "base/text.hpp"

namespace fluvia::formats {
namespace {

constexpr auto npos = std::string_view::npos;

/// With a decimal point or a decimal comma.
std::optional<double> to_number(std::string_view cell) {
  std::string plain;
  if (cell.find(',') != npos || cell.starts_with("−")) {
    plain = cell.starts_with("−") ? "-" + std::string(cell.substr(3)) : std::string(cell);
    std::replace(plain.begin(), plain.end(), ',', '.');
    cell = plain;
  }
  if (cell.starts_with('+')) cell.remove_prefix(1);
  double value = 0;
  const auto [end, failure] = std::from_chars(cell.data(), cell.data() + cell.size(), value);
  if (failure != std::errc() || end != cell.data() + cell.size() || !std::isfinite(value)) return {};
  return value;
}

/// Whether `mark` could separate thousands, as in 1,234.
bool may_group_digits(std::string_view cell, char mark) {
  cell.remove_prefix(std::min(cell.find_first_not_of("+-"), cell.size()));
  const std::size_t at = cell.find(mark);
  return at >= 1 && at <= 3 && cell.size() == at + 4 && cell[0] != '0' && cell.find_first_of("eE") == npos;
}

/// A spreadsheet's error value starts like a comment, but its row must not be lost.
bool is_comment(std::string_view line) {
  for (const char* value : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}) {
    if (line.starts_with(value)) return false;
  }
  return line.starts_with('#');
}

/// The separator of the last row, since a title may hold any punctuation.
char separator_of(std::string_view text) {
  std::string_view line;
  while (!text.empty() && (line.empty() || is_comment(line))) {
    const std::size_t start = text.find_last_of("\r\n") + 1;
    line = trim(text.substr(start));
    text = text.substr(0, start > 0 ? start - 1 : 0);
  }
  std::string bare;
  bool quoted = false;
  for (const char byte : line) {
    quoted = quoted != (byte == '"');
    if (!quoted) bare += byte;
  }
  if (bare.find(';') != npos) return ';';
  return bare.find('\t') != npos && bare.find(",\t") == npos ? '\t' : ',';
}

}  // namespace

CsvTable::CsvTable(const std::filesystem::path& path) : file_(path.string()), bytes_(read_text(path)) {
  const char separator = separator_of(bytes_);
  split(separator);
  take_header();
  for (const Row& row : rows_) {
    if (row.width > columns_) {
      throw InputError({file_, row.line},
                       fmt::format("this row has {} values, but the table has {} columns{}", row.width,
                                   columns_, separator == ',' ? "; write decimals with a point" : ""));
    }
    for (const std::string_view cell : cells(row)) {
      if (decimal_comma_ || cell.find(',') == npos || !to_number(cell)) continue;
      decimal_comma_ = separator == ';' || !may_group_digits(cell, ',');
    }
  }
}

std::span<const std::string_view> CsvTable::cells(const Row& row) const {
  return std::span(cells_).subspan(row.first_cell, row.width);
}

/// Quotes are removed in place, so that cells can be views of the file's bytes.
void CsvTable::split(char separator) {
  std::size_t at = 0;
  bytes_ += '\n';
  int line = 1;
  Row row{line, 0, 0};
  while (at < bytes_.size()) {
    if (cells_.size() == row.first_cell && is_comment(std::string_view(bytes_).substr(at)))
      at = bytes_.find_first_of("\r\n", at);
    while (bytes_[at] == ' ') ++at;
    char* const start = &bytes_[at];
    char* end = start;
    const bool has_quotes = *start == '"';
    for (bool quoted = false;
         quoted || (bytes_[at] != separator && bytes_[at] != '\n' && bytes_[at] != '\r');) {
      const char byte = bytes_[at++];
      if (at == bytes_.size()) throw InputError({file_, row.line}, "a quote in this row is never closed");
      line += byte == '\n';
      if (byte != '"' || !has_quotes) {
        *end++ = byte;
      } else if (quoted && bytes_[at] == '"') {
        *end++ = bytes_[at++];
      } else {
        quoted = !quoted;
      }
    }
    cells_.push_back(trim({start, end}));
    if (!cells_.back().empty()) row.width = static_cast<int>(cells_.size() - row.first_cell);
    if (bytes_[at++] == separator) continue;
    if (bytes_[at - 1] == '\r' && bytes_[at] == '\n') ++at;
    if (row.width > 0) rows_.push_back(row);
    row = {++line, 0, cells_.size()};
  }
}

/// The header is the first row that is as wide as most and holds no number. What is above it is a title.
void CsvTable::take_header() {
  if (rows_.empty()) throw InputError({file_}, "the file holds no table");
  const auto numbers_in = [&](const Row& row) {
    return std::ranges::count_if(cells(row),
                                 [](std::string_view cell) { return to_number(cell).has_value(); });
  };
  std::vector<int> widths;
  for (const Row& row : rows_) widths.push_back(row.width);
  std::nth_element(widths.begin(), widths.begin() + std::ssize(widths) / 2, widths.end());
  columns_ = std::max(widths[widths.size() / 2], rows_.back().width);
  const auto data = std::ranges::find_if(rows_, [&](const Row& row) {
    const auto count = numbers_in(row);
    return count == row.width || (count > 0 && (&row == &rows_.back() || numbers_in((&row)[1]) > 0));
  });
  auto names = std::find_if(rows_.begin(), data,
                            [&](const Row& row) { return row.width >= columns_ && numbers_in(row) == 0; });
  if (names == data && data != rows_.begin() &&
      (data == rows_.end() || data[-1].width > 1 || data->width < columns_))
    names = data - 1;
  if (names == data) {
    rows_.erase(rows_.begin(), data);
    return;
  }
  if (columns_ == 1 && data != rows_.end()) names = data - 1;
  header_.assign(cells(*names).begin(), cells(*names).end());
  header_line_ = names->line;
  columns_ = names->width;
  rows_.erase(rows_.begin(), names + 1);
}

std::optional<int> CsvTable::find_column(std::string_view name) const {
  for (const bool exact : {true, false}) {
    std::optional<int> found;
    for (int i = 0; i < std::ssize(header_); ++i) {
      if (exact ? header_[i] != name : to_lower(header_[i]) != to_lower(name)) continue;
      if (found) throw InputError(header_location(), fmt::format("two columns are named \"{}\"", name));
      found = i;
    }
    if (found) return found;
  }
  return {};
}

int CsvTable::column(std::string_view name) const {
  if (const auto found = find_column(name)) return *found;
  const std::string seen =
      header_.empty() ? "the table has no header" : "the header has " + join(header_, ", ");
  throw InputError(header_location(), fmt::format("no column is named \"{}\": {}", name, seen));
}

std::string_view CsvTable::text(int row, int column) const {
  return column < rows_[row].width ? cells(rows_[row])[column] : std::string_view();
}

double CsvTable::number(int row, int column) const {
  const std::string_view cell = text(row, column);
  const std::optional<double> value = to_number(cell);
  const bool ambiguous = decimal_comma_ ? may_group_digits(cell, '.') : cell.find(',') != npos;
  if (value && !ambiguous) return *value;
  const std::string name =
      column < std::ssize(header_) ? '"' + header_[column] + '"' : std::to_string(column + 1);
  if (cell.empty()) throw InputError(location(row), fmt::format("column {} has no value", name));
  throw InputError(location(row),
                   fmt::format("\"{}\" in column {} {}", cell, name,
                               value ? "could be a decimal or have its thousands marked; use one "
                                       "decimal mark throughout, and no other"
                                     : "is not a number"));
}

std::vector<double> CsvTable::numbers(int column) const {
  std::vector<double> values(rows());
  for (int row = 0; row < rows(); ++row) values[row] = number(row, column);
  return values;
}

bool CsvTable::has_numbers(int column) const {
  for (int row = 0; row < rows(); ++row) {
    if (to_number(text(row, column))) return true;
  }
  return false;
}

namespace {

/// The time comes first, unless only the other column has its name. Further columns may hold remarks.
std::pair<int, int> series_columns(const CsvTable& table) {
  std::vector<int> columns;
  for (int column = 0; column < table.columns(); ++column) {
    // A first column of dates must not pass for remarks.
    if (column == 0 || table.columns() == 2 || table.has_numbers(column)) columns.push_back(column);
  }
  if (columns.size() != 2) {
    throw InputError(table.location(0),
                     fmt::format("a series has two columns, time and value, not {}", columns.size()));
  }
  const auto is_time = [&](int column) {
    const std::string name = table.header().empty() ? "" : table.header()[column];
    const std::string word = name.substr(0, name.find_first_of(" _(["));
    return word == "t" || to_lower(word) == "time" || to_lower(word) == "seconds";
  };
  return is_time(columns[1]) && !is_time(0) ? std::pair(columns[1], 0) : std::pair(0, columns[1]);
}

}  // namespace

Series read_series(const std::filesystem::path& path, const std::string& column) {
  const CsvTable table(path);
  if (table.rows() == 0) throw InputError(table.header_location(), "the series has no rows");
  const auto [time, value] = column.empty() ? series_columns(table) : std::pair(0, table.column(column));
  Series series{table.numbers(time), table.numbers(value),
                table.header().empty() ? "" : table.header()[time]};
  for (int row = 1; row < table.rows(); ++row) {
    if (series.times[row] > series.times[row - 1]) continue;
    throw InputError(table.location(row), fmt::format("times must rise, but {} follows {}", series.times[row],
                                                      series.times[row - 1]));
  }
  return series;
}

}  // namespace fluvia::formats
