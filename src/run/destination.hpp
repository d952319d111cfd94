#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/csv_writer.hpp"
#include "run/folder.hpp"
#include "run/recording.hpp"

namespace fluvia::run {

/// Adds rows to a table, in a CSV file or in memory.
class TableWriter {
 public:
  explicit TableWriter(formats::CsvWriter file) : file_(std::move(file)) {}
  explicit TableWriter(DataTable& table) : held_(&table) {}

  TableWriter& number(double value);
  TableWriter& integer(long long value);
  /// In memory, an empty text, or any in a column of numbers, is NaN.
  TableWriter& text(std::string_view value);
  void end_row();
  /// Returns a mark from which the table can be continued. Throws if the disk is full.
  long long flush();

 private:
  std::optional<formats::CsvWriter> file_;
  DataTable* held_ = nullptr;
  std::size_t column_ = 0;
};

/// Where a run's results go: into its folder or, if it has none, into a recording.
struct Destination {
  Folder* folder = nullptr;
  Recording recording;
  bool exact_fields = false;  ///< See `RunOptions`.

  /// A table that grows while the run goes on. A run that is resumed gives the `mark` of its last `flush`.
  TableWriter growing_table(const std::string& name, const std::vector<std::string>& columns,
                            long long mark = 0, bool with_header = true);
  /// A table that is written in one go, in place of any earlier one.
  TableWriter whole_table(const std::string& name, const std::vector<std::string>& columns);
};

}  // namespace fluvia::run
