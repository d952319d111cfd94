#pragma once

#include <climits>

#include "mhd/output/snapshots.hpp"

namespace fluvia::mhd {

/// How far the growing files had come at a checkpoint.
struct OutputMarks {
  long long history_bytes = 0;
  int frames = 0;
  int history_columns = 0;     ///< A resumed history keeps the columns of its header.
  int listed_frames = 0;       ///< Those in the index of VTK files.
  double last_snapshot = NAN;  ///< When it was written.
  double last_history = NAN;

  void enter(run::StateSet& state) {
    state.add("history_bytes", history_bytes);
    state.add("frames", frames);
    state.add_later("history_columns", history_columns, 18);
    state.add_later("listed_frames", listed_frames, INT_MAX);
    state.add_later("last_snapshot", last_snapshot, double{INFINITY});
    state.add_later("last_history", last_history, double{NAN});
  }
};

/// The names of a case's result files, but for the frames.
std::vector<std::string> result_names(const Case& model);

/// The columns of history.csv, as they stand.
std::map<std::string, double> history_values(const Solver& solver, long long step);

/// Writes the snapshots of a run that was kept in memory, for VTK.
void save_snapshots(const Case& model, const run::Recording& recording, run::Folder& folder);

/// Writes each result when it is due. All ranks call it, and the root has the files.
class Output {
 public:
  /// A resumed run cuts its files back to `kept`.
  Output(const Case& model, const Solver& solver, run::Destination& destination,
         const std::optional<OutputMarks>& kept);

  /// When a snapshot is next due, or the end.
  double next_time() const { return std::min(next_snapshot_, model_.end); }
  bool is_snapshot_due() const { return solver_.time() >= next_snapshot_ - slack_; }
  void write_due(long long step);
  /// Writes all that has not been written for the solver's time.
  void finish(long long step);
  OutputMarks flush();

 private:
  /// The first time of a snapshot from `time` on; infinite if there is none before the end.
  double snapshot_from(double time) const;
  formats::VtuWriter& vtu();
  void write_snapshot();
  void write_repairs();
  void write_history(long long step);

  const Case& model_;
  const Solver& solver_;
  run::Destination& destination_;
  run::Folder* folder_;  ///< Null for a run in memory.
  std::optional<run::TableWriter> history_;
  std::optional<formats::VtkSeries> series_;
  std::optional<formats::VtuWriter> vtu_;
  OutputMarks marks_;
  double slack_;  ///< Times as near as this are the same but for round-off.
  double next_snapshot_;
};

}  // namespace fluvia::mhd
