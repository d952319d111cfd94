#pragma once

#include "formats/csv_reader.hpp"
#include "formats/unit_names.hpp"

namespace fluvia::formats {

/// The moment that a case's time 0 stands for, in seconds from 1970.
struct CaseStart {
  std::optional<double> seconds;
  /// The table whose first time stamp it is; empty if the case names its start.
  std::string taken_from;
};

/// A function of time in a table. The time is the column that is named so, or holds time stamps, or else the
/// first. An index of rows and columns of remarks are skipped. Faults are InputErrors with a line.
///
/// A unit may stand in a column's name, as in `Q (cfs)` or `rain_mm_per_day`, in a row below the names, or in
/// the title, as in `Time in hours`.
class SeriesTable {
 public:
  enum class Values { numbers, text };

  /// Without the name of a `column`, only one may hold values.
  explicit SeriesTable(const std::filesystem::path& path, const std::string& column = "",
                       Values kind = Values::numbers);

  int rows() const { return table_.rows() - first_row_; }
  Location location(int row) const { return table_.location(first_row_ + row); }
  std::string_view text(int row) const { return table_.text(first_row_ + row, value_); }

  /// As they are written, whatever their unit. They rise strictly.
  std::vector<double> times() const;
  std::vector<double> values() const { return table_.numbers(value_, first_row_); }

  /// The times in seconds. Time stamps count from `start`, which the first of them sets if it is open.
  std::vector<double> seconds(CaseStart& start);
  /// The values in the unit `wanted`, which they are taken to have if the table names none.
  std::vector<double> values_in(const Unit& wanted);
  /// What the last two have converted.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void choose_columns(const std::string& column, Values kind);
  bool has_stamps(int column) const;
  std::vector<double> stamps() const;
  std::vector<double> rising(std::vector<double> times) const;
  double conversion(int column, const Unit& wanted);

  CsvTable table_;
  int first_row_ = 0;  ///< 1 below a row of units.
  int time_ = 0;
  int value_ = 1;
  std::optional<int> time_of_day_;  ///< A column of its own, beside that of the dates.
  std::vector<std::string> notes_;
};

struct Series {
  std::vector<double> times;  ///< Strictly ascending, and at least one.
  std::vector<double> values;
};

/// The numbers as they are written, for a model that has units of its own.
Series read_series(const std::filesystem::path& path, const std::string& column = "");

}  // namespace fluvia::formats
