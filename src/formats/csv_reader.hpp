#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "fluvia/error.hpp"
#include "formats/table_source.hpp"

namespace fluvia::formats {

/// A table as people and spreadsheets save it: with commas, semicolons, tabs or blanks, decimal commas,
/// quotes, empty rows, `#` comments, a title above the header, or no header. Faults are InputErrors with a
/// line.
class CsvTable {
 public:
  /// With `names`, a row such as `#1,5,5` is data: it has no blank after the #, and two numbers.
  enum class Hashes { comments, names };

  explicit CsvTable(const std::filesystem::path& path, Hashes hashes = Hashes::comments)
      : CsvTable(TableSource{path, nullptr}, hashes) {}
  /// The rows of a program's table count as lines from 1.
  explicit CsvTable(const TableSource& source, Hashes hashes = Hashes::comments);
  CsvTable(const CsvTable&) = delete;
  CsvTable& operator=(const CsvTable&) = delete;

  /// The column names; none if the file has no header.
  const std::vector<std::string>& header() const { return header_; }
  /// The titles and comments above the data.
  const std::string& title() const { return title_; }
  int rows() const { return static_cast<int>(rows_.size()); }
  int columns() const { return columns_; }

  /// The column of that name: in this letter case if there is one, or else in any.
  std::optional<int> find_column(std::string_view name) const;
  /// The same, for a column that must be there.
  int column(std::string_view name) const;
  /// The same, where a unit in brackets may follow the name. The caller must heed that unit.
  int column_with_any_unit(std::string_view name) const;

  std::string_view text(int row, int column) const;
  /// A finite number.
  double number(int row, int column) const;
  std::vector<double> numbers(int column, int first_row = 0) const;
  bool is_number(int row, int column) const;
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
  void read(const std::filesystem::path& path, Hashes hashes);
  void take(const DataTable& table);
  void split(Hashes hashes);
  void take_header();
  void take_commented_header(std::string_view above);

  std::string file_;
  std::string bytes_;
  std::string title_;
  char separator_ = ',';
  std::vector<std::string_view> cells_;
  std::vector<Row> rows_;
  std::vector<std::string> header_;
  int header_line_ = 0;
  int columns_ = 0;
  bool decimal_comma_ = false;
};

}  // namespace fluvia::formats
