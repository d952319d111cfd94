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
  /// On resuming, the time of the checkpoint: what was written after it is dropped.
  std::optional<double> resume_time;
};

/// The names of the result files, but for the frames.
std::vector<std::string> result_names(const WriterOptions& options);

/// Writes all result files of a run.
class Writer {
 public:
  Writer(const Case& model, run::Folder& folder, const WriterOptions& options);
  ~Writer();

  const Summary& summary() const;
  /// For the user: the summary vectors that were asked for and cannot be computed.
  std::vector<std::string> notes() const;
  /// Whether a summary vector needs well potentials, which cost time.
  bool needs_potentials() const;

  /// Called for the initial state and for each report time.
  void write(const Readings& results);
  /// Does `action`, perhaps later and on another thread, once the case's arrays over cells have been written.
  void after_grid_files(std::function<void()> action);
  /// Returns once all is written. It then survives a kill, and the case may change.
  void settle();

 private:
  struct Files;
  std::unique_ptr<Files> files_;
};

}  // namespace fluvia::reservoir
