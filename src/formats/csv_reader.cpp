#include "formats/csv_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <regex>

#include "base/calendar.hpp"
#include "base/text.hpp"
#include "base/text_file.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::formats {
namespace {

constexpr auto npos = std::string_view::npos;

/// With a decimal point or a decimal comma.
std::optional<double> to_number(std::string_view cell) {
  if (cell.find(',') == npos) return parse_number(cell);
  std::string plain(cell);
  std::ranges::replace(plain, ',', '.');
  return parse_number(plain);
}

/// Beside other cells, a time stamp counts too.
int count_numbers(std::span<const std::string_view> cells) {
  return static_cast<int>(std::ranges::count_if(cells, [&](std::string_view cell) {
    return to_number(cell).has_value() || (cells.size() > 1 && is_time_stamp(cell));
  }));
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
  if (bare.find('\t') != npos && bare.find(",\t") == npos) return '\t';
  return bare.find(',') == npos && bare.find(' ') != npos ? ' ' : ',';
}

/// Whether the blank before `rest` lies within a cell: before a unit in brackets, or a date's time of day.
bool joins_words(std::string_view cell, std::string_view rest) {
  if (rest.starts_with('(') || rest.starts_with('[') ||
      cell.find_last_of("([") + 1 > cell.find_last_of(")]") + 1)
    return true;
  return rest.substr(0, 3).find(':') != npos && is_time_stamp(cell);
}

/// The first `count` lines.
std::string_view first_lines(std::string_view text, int count) {
  std::size_t end = 0;
  for (int line = 0; line < count && end < text.size(); ++line)
    end = std::min(text.find('\n', end), text.size()) + 1;
  return text.substr(0, end);
}

}  // namespace

CsvTable::CsvTable(const TableSource& source, Hashes hashes) : file_(source.name.string()) {
  if (source.held) {
    take(*source.held);
  } else {
    read(source.name, hashes);
  }
}

void CsvTable::take(const DataTable& table) {
  columns_ = static_cast<int>(table.columns.size());
  if (columns_ == 0) throw InputError({file_}, "the table has no columns");
  const std::size_t length = table.columns[0].size();
  for (const DataColumn& column : table.columns) {
    header_.push_back(column.name);
    if (column.size() != length) throw InputError({file_}, "the table's columns differ in length");
    if (!std::ranges::all_of(column.numbers, [](double value) { return std::isfinite(value); }))
      throw InputError({file_}, column.name + " has values that are not finite");
  }
  std::vector<std::size_t> starts = {0};
  for (std::size_t row = 0; row < length; ++row) {
    rows_.push_back({.line = static_cast<int>(row) + 1, .width = columns_, .first_cell = row * columns_});
    for (const DataColumn& column : table.columns) {
      bytes_ += column.texts.empty() ? fmt::format("{}", column.numbers[row]) : column.texts.at(row);
      starts.push_back(bytes_.size());
    }
  }
  for (std::size_t k = 1; k < starts.size(); ++k)
    cells_.push_back(std::string_view(bytes_).substr(starts[k - 1], starts[k] - starts[k - 1]));
}

void CsvTable::read(const std::filesystem::path& path, Hashes hashes) {
  bytes_ = read_text(path);
  separator_ = separator_of(bytes_);
  constexpr int longest_title = 200;  // In lines.
  const std::string top(first_lines(bytes_, longest_title));
  split(hashes);
  take_header();
  if (!rows_.empty()) title_ = first_lines(top, (header_.empty() ? rows_[0].line : header_line_) - 1);
  if (header_.empty()) take_commented_header(title_);
  for (const Row& row : rows_) {
    if (row.width > columns_) {
      throw InputError({file_, row.line},
                       fmt::format("this row has {} values, but the table has {} columns{}", row.width,
                                   columns_, separator_ == ',' ? "; write decimals with a point" : ""));
    }
    for (const std::string_view cell : cells(row)) {
      if (decimal_comma_ || cell.find(',') == npos || !to_number(cell)) continue;
      decimal_comma_ = separator_ == ';' || !may_group_digits(cell, ',');
    }
  }
}

std::span<const std::string_view> CsvTable::cells(const Row& row) const {
  return std::span(cells_).subspan(row.first_cell, row.width);
}

/// Quotes are removed in place, so that cells can be views of the file's bytes.
void CsvTable::split(Hashes hashes) {
  std::size_t at = 0;
  bytes_ += '\n';
  int line = 1;
  Row row{line, 0, 0};
  bool hashed = false;
  while (at < bytes_.size()) {
    if (cells_.size() == row.first_cell) {
      hashed = is_comment(std::string_view(bytes_).substr(at));
      if (hashed && (hashes == Hashes::comments || bytes_[at + 1] == ' '))
        at = bytes_.find_first_of("\r\n", at);
    }
    while (bytes_[at] == ' ') ++at;
    char* const start = &bytes_[at];
    char* end = start;
    const bool has_quotes = *start == '"';
    const auto ends_cell = [&] {
      if (bytes_[at] != separator_) return bytes_[at] == '\n' || bytes_[at] == '\r';
      return separator_ != ' ' || !joins_words({start, end}, std::string_view(bytes_).substr(at + 1));
    };
    for (bool quoted = false; quoted || !ends_cell();) {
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
    if (bytes_[at++] == separator_) continue;
    if (bytes_[at - 1] == '\r' && bytes_[at] == '\n') ++at;
    if (row.width > 0 && (!hashed || count_numbers(cells(row)) >= 2)) rows_.push_back(row);
    row = {++line, 0, cells_.size()};
  }
}

/// The header is the first row that is as wide as most and holds no number. What is above it is a title.
void CsvTable::take_header() {
  if (rows_.empty()) throw InputError({file_}, "the file holds no table");
  const auto numbers_in = [&](const Row& row) { return count_numbers(cells(row)); };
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
  // A title may be as wide as the table. Then the header follows it, where a row of units otherwise would.
  const auto names_time = [](std::string_view cell) {
    return cell == "t" || to_lower(cell).starts_with("time");
  };
  if (data != rows_.end() && data - names > 1 && std::ranges::any_of(cells(data[-1]), names_time))
    names = data - 1;
  // Between blanks, the words of a title pass for cells.
  if (separator_ == ' ' && data != rows_.end()) {
    names = std::find_if(rows_.begin(), data, [&](const Row& row) {
      return row.width == data->width && row.line >= data->line - 2;
    });
    if (names == data) {
      rows_.erase(rows_.begin(), data);
      return;
    }
  }
  header_.assign(cells(*names).begin(), cells(*names).end());
  header_line_ = names->line;
  columns_ = names->width;
  rows_.erase(rows_.begin(), names + 1);
}

/// NumPy writes the header as a comment. It is the last line `above` the data, if that has a name for each
/// column.
void CsvTable::take_commented_header(std::string_view above) {
  above = trim(above);
  std::string_view line = above.substr(above.find_last_of('\n') + 1);
  if (!is_comment(line)) return;
  std::vector<std::string> names;
  for (line = trim(line.substr(1)); !line.empty();) {
    std::size_t end = line.find(separator_);
    while (separator_ == ' ' && end != npos && joins_words(line.substr(0, end), line.substr(end + 1)))
      end = line.find(' ', end + 1);
    if (to_number(names.emplace_back(trim(line.substr(0, end))))) return;
    line = end == npos ? "" : trim(line.substr(end + 1));
  }
  if (std::ssize(names) != columns_) return;
  header_ = names;
  header_line_ = 1 + static_cast<int>(std::ranges::count(above, '\n'));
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

int CsvTable::column_with_any_unit(std::string_view name) const {
  const auto has_name = [&](const std::string& other) {
    return to_lower(without_unit(other)) == to_lower(name);
  };
  if (find_column(name) || std::ranges::count_if(header_, has_name) != 1) return column(name);
  return static_cast<int>(std::ranges::find_if(header_, has_name) - header_.begin());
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
  static const std::regex grouped("[-+]?\\d{1,3}(([,.' ]|\u00a0|\u202f)\\d{3})+([.,]\\d+)?");
  if (!value && cell.size() < 40 && std::regex_match(cell.begin(), cell.end(), grouped)) {
    throw InputError(
        location(row),
        fmt::format("\"{}\" in column {} has its thousands marked; write it without", cell, name));
  }
  throw InputError(location(row),
                   fmt::format("\"{}\" in column {} {}", cell, name,
                               value ? "could be a decimal or have its thousands marked; use one "
                                       "decimal mark throughout, and no other"
                                     : "is not a number"));
}

std::vector<double> CsvTable::numbers(int column, int first_row) const {
  std::vector<double> values;
  int grouped = -1;  // A row with a number like 1.200.
  bool hundreds = false;
  bool decimals = false;
  for (int row = first_row; row < rows(); ++row) {
    values.push_back(number(row, column));
    const std::string_view cell = text(row, column);
    const bool may_be_thousands = may_group_digits(cell, '.');
    if (may_be_thousands) grouped = row;
    decimals = decimals || (!may_be_thousands && cell.find('.') != npos);
    hundreds = hundreds || (cell.find('.') == npos && std::abs(values.back()) >= 100);
  }
  // Those who write semicolons mark thousands with a point.
  if (separator_ == ';' && grouped >= 0 && hundreds && !decimals) {
    throw InputError(location(grouped),
                     fmt::format("\"{}\" could be a decimal or have its thousands marked; write it "
                                 "without a point, or with a decimal comma",
                                 text(grouped, column)));
  }
  return values;
}

bool CsvTable::is_number(int row, int column) const { return to_number(text(row, column)).has_value(); }

bool CsvTable::has_numbers(int column) const {
  for (int row = 0; row < rows(); ++row) {
    if (is_number(row, column)) return true;
  }
  return false;
}

}  // namespace fluvia::formats
