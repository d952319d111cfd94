#pragma once

#include "formats/csv_writer.hpp"
#include "mhd/output/snapshots.hpp"

namespace fluvia::mhd {

/// How far the growing files had come at a checkpoint.
struct OutputMarks {
  long long history_bytes = 0;
  int frames = 0;
  int history_columns = 0;  ///< A resumed history keeps the columns of its header.

  void enter(run::StateSet& state) {
    state.add("history_bytes", history_bytes);
    state.add("frames", frames);
    state.add_later("history_columns", history_columns, 18);
  }
};

/// Writes each result when it is due. All ranks call it, and the root has the files.
class Output {
 public:
  /// A resumed run cuts its files back to `kept`.
  Output(const Case& model, const Solver& solver, std::filesystem::path folder,
         const std::optional<OutputMarks>& kept);

  /// When a snapshot is next due, or the end.
  double next_time() const;
  void write_due(long long step);
  /// Writes all that has not been written for the solver's time.
  void finish(long long step);
  OutputMarks flush() { return {history_ ? history_->flush() : 0, frames_, history_columns_}; }

 private:
  void write_snapshot();
  void write_repairs();
  void write_history(long long step);

  const Case& model_;
  const Solver& solver_;
  std::filesystem::path folder_;
  std::optional<formats::CsvWriter> history_;
  std::optional<formats::VtkSeries> series_;
  std::optional<formats::VtuWriter> vtu_;
  int frames_;
  int history_columns_;
  double last_snapshot_ = NAN;
  double last_history_ = NAN;
};

}  // namespace fluvia::mhd
