#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/csv_writer.hpp"
#include "formats/eclipse_file.hpp"
#include "reservoir/summary/summary.hpp"
#include "run/folder.hpp"

namespace fluvia::reservoir {

/// The table `summary.csv`, and the same rows for ECLIPSE's readers.
class SummaryFiles {
 public:
  /// A run that goes on keeps its first `rows`. They get zeros for the vectors that they lack.
  SummaryFiles(const Case& model, const Summary& summary, run::Folder& folder, int rows);

  /// Writes NAME.SMSPEC, and NAME.UNSMRY with the rows so far. Later rows join them if `goes_on`.
  void write_eclipse_files(const std::string& name, bool goes_on);
  void add_row(const Readings& readings);

  int rows() const { return rows_; }
  /// Whether the kept rows have been written anew, so that the last checkpoint no longer fits them.
  bool has_new_columns() const { return has_new_columns_; }

 private:
  void keep_rows(const std::vector<std::string>& columns);
  /// Calls `visit` with each row of the table, in the present columns.
  void for_each_row(const std::function<void(std::vector<double>&)>& visit) const;

  const Case& model_;
  const Summary& summary_;
  run::Folder& folder_;
  std::filesystem::path path_;
  int rows_;
  bool has_new_columns_ = false;
  std::optional<formats::CsvWriter> table_;
  std::optional<formats::EclipseFile> vectors_;
};

}  // namespace fluvia::reservoir
