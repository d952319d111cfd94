#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/summary/readings.hpp"
#include "run/folder.hpp"

namespace fluvia::reservoir {

class Summary;

struct WriterOptions {
  std::string name;  ///< The deck's, for the ECLIPSE files.
  /// When cell fields are written: "deck" (where RPTRST asks, and first and last), "all", "last" or "none".
  std::string fields = "deck";
  bool vtk = true;
  bool eclipse = true;
  bool overlap = false;  ///< Whether another thread writes the cell fields, while the run goes on.
};

/// How far the files have come. A checkpoint holds this, and a run that goes on drops what lies beyond.
struct WriterProgress {
  int restart_frames = 0;  ///< -1, as is the next, in a checkpoint of release 0.1.
  int vtk_frames = 0;
  int last_framed_step = -1;  ///< The number of report steps before the last frame.
};

/// The names of the result files, but for the frames.
std::vector<std::string> result_names(const WriterOptions& options);

/// Writes all result files of a run.
class Writer {
 public:
  /// `resumed_reports` is the number of report steps before the checkpoint, if the run goes on from one.
  Writer(const Case& model, run::Folder& folder, const WriterOptions& options, WriterProgress& progress,
         std::optional<int> resumed_reports);
  ~Writer();

  const Summary& summary() const;
  /// For the user: the summary vectors that were asked for and cannot be computed.
  std::vector<std::string> notes() const;
  /// Whether a summary vector needs well potentials, which cost time.
  bool needs_potentials() const;

  /// Whether the rows before the checkpoint have got other columns, so that a new checkpoint is due at once.
  bool has_new_columns() const;

  /// Called for the initial state and for each report time.
  void write(const Readings& results);
  /// Writes the row and the frame of the time at which the run ends or stops, unless `write` has.
  void write_last(const Readings& results);
  /// Does `action`, perhaps later and on another thread, once the case's arrays over cells have been written.
  void after_grid_files(std::function<void()> action);
  /// Returns once all is written. It then survives a kill, and the case may change.
  void settle();

 private:
  struct Files;
  std::unique_ptr<Files> files_;
};

}  // namespace fluvia::reservoir
