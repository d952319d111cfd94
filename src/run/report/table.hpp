#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fluvia::run::report {

/// A result table by columns. What is not a number is NaN.
struct Table {
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;
  std::vector<std::string> keys;  ///< The second column as text, which names a gauge or a quantity.

  /// -1 if there is none.
  int find(const std::string& name) const;
};

/// Reads a file of `CsvWriter`: all of it, or rows from all over it if it is longer than `bytes`.
/// A file that is missing gives an empty table. Unlike `CsvTable`, this takes no longer for a huge file.
Table sample_table(const std::filesystem::path& file, long long bytes);

/// All rows of a few runs, from a table whose rows are ordered by their first column.
Table sample_runs(const std::filesystem::path& file, int runs);

}  // namespace fluvia::run::report
