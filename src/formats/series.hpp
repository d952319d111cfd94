#pragma once

#include "formats/csv_reader.hpp"

namespace fluvia::formats {

/// The moment that a case's time 0 stands for, in seconds from 1970.
struct CaseStart {
  std::optional<double> seconds;
  /// The table whose first time stamp it is; empty if the case names its start.
  std::string taken_from;
  std::string key = "time.start";  ///< Where a case names it.
};

/// Functions of time in a table. The time is the column that is named so, or holds time stamps, or else the
/// first. An index of rows and columns of remarks are skipped. Faults are InputErrors with a line.
///
/// A unit may stand in a column's name, as in `Q (cfs)` or `rain_mm_per_day`, in a row below the names, or in
/// the title, as in `Time in hours`.
class SeriesTable {
 public:
  enum class Values {
    numbers,
    text,
    measurements,  ///< Any number of columns, with gaps. Their times may come in any order.
  };

  /// Without the name of a `column`, only one may hold `numbers` or `text`.
  explicit SeriesTable(const std::filesystem::path& path, const std::string& column = "",
                       Values kind = Values::numbers)
      : SeriesTable(TableSource{path, nullptr}, column, kind) {}
  explicit SeriesTable(const TableSource& source, const std::string& column = "",
                       Values kind = Values::numbers);

  int rows() const { return table_.rows() - first_row_; }
  Location location(int row) const { return table_.location(first_row_ + row); }
  Location header_location() const { return table_.header_location(); }

  bool has_dates() const { return has_stamps(time_); }
  /// Whether the times have a column that is named so, or are dates.
  bool names_time() const;
  /// The unit that the table states for its times; empty if it states none.
  std::string time_unit() const;
  /// As they are written, whatever their unit. Except for measurements, they rise strictly.
  std::vector<double> times() const;
  /// The times in the unit `wanted`, which they are taken to have if the table names none. Time stamps count
  /// from `start`, which the first of them sets if it is open.
  std::vector<double> times_in(std::string_view wanted, CaseStart& start);

  /// The columns of values. What follows is about the first, until another is selected.
  const std::vector<int>& columns() const { return columns_; }
  void select(int column) { value_ = column; }
  /// Without a unit in brackets.
  std::string name() const;
  std::string_view text(int row) const { return table_.text(first_row_ + row, value_); }
  double value(int row) const { return table_.number(first_row_ + row, value_); }
  std::vector<double> values() const { return table_.numbers(value_, first_row_); }
  /// What turns the values into the unit `wanted`, which they are taken to have if the table names none.
  double factor_to(std::string_view wanted) { return conversion(value_, wanted); }
  std::vector<double> values_in(std::string_view wanted);

  /// What has been converted.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void choose_columns(const std::string& column);
  bool has_stamps(int column) const;
  std::string stamp(int row) const;
  std::vector<double> stamps() const;
  void refuse_day_numbers(const std::vector<double>& times) const;
  std::vector<double> rising(std::vector<double> times) const;
  std::string unit_of(int column, std::string_view wanted) const;
  double conversion(int column, std::string_view wanted);

  CsvTable table_;
  Values kind_;
  int first_row_ = 0;  ///< 1 below a row of units.
  int time_ = 0;
  int value_ = 1;
  std::vector<int> columns_;
  std::optional<int> time_of_day_;  ///< A column of its own, beside that of the dates.
  std::vector<std::string> notes_;
};

}  // namespace fluvia::formats
