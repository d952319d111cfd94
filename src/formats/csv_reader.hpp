#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia::formats {

/// A table as people and spreadsheets save it: with commas, semicolons or tabs, decimal commas, quotes,
/// empty rows, `#` comments, a title above the header, or no header. Faults are InputErrors with a line.
class CsvTable {
 public:
  explicit CsvTable(const std::filesystem::path& path);
  CsvTable(const CsvTable&) = delete;
  CsvTable& operator=(const CsvTable&) = delete;

  /// The column names; none if the file has no header.
  const std::vector<std::string>& header() const { return header_; }
  int rows() const { return static_cast<int>(rows_.size()); }
  int columns() const { return columns_; }

  /// The column of that name: in this letter case if there is one, or else in any.
  std::optional<int> find_column(std::string_view name) const;
  /// The same, for a column that must be there.
  int column(std::string_view name) const;

  std::string_view text(int row, int column) const;
  /// A finite number.
  double number(int row, int column) const;
  std::vector<double> numbers(int column) const;
  bool has_numbers(int column) const;

  Location location(int row) const { return {file_, rows_[row].line}; }
  Location header_location() const { return {file_, header_line_}; }

 private:
  struct Row {
    int line;
    int width;  ///< Without empty cells at the end.
    std::size_t first_cell;
  };

  std::span<const std::string_view> cells(const Row& row) const;
  void split(char separator);
  void take_header();

  std::string file_;
  std::string bytes_;
  std::vector<std::string_view> cells_;
  std::vector<Row> rows_;
  std::vector<std::string> header_;
  int header_line_ = 0;
  int columns_ = 0;
  bool decimal_comma_ = false;
};

/// A function of time from a table of two columns.
struct Series {
  std::vector<double> times;  ///< Strictly ascending, and at least one.
  std::vector<double> values;
  std::string time_name;  ///< In the header, if there is one.
};

/// Reads a column of times and one of values or, from a wider table, the first and the one named.
Series read_series(const std::filesystem::path& path, const std::string& column = "");

}  // namespace fluvia::formats
