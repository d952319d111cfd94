#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/vtk_writer.hpp"
#include "reservoir/output/output.hpp"
#include "run/folder.hpp"

namespace fluvia::reservoir {

/// How far the files have come. A checkpoint holds this, and a run that goes on drops what lies beyond.
struct WriterProgress {
  int restart_frames = 0;  ///< -1, as is the next, in a checkpoint of release 0.1.
  int vtk_frames = 0;
  int formation_tests = 0;
  int last_framed_step = -1;  ///< The number of report steps before the last frame.
  long long time_step_bytes = 0;
};

/// The names of the result files, but for the frames.
std::vector<std::string> result_names(const OutputOptions& options);

/// Writes all result files of a run.
class Writer final : public Output {
 public:
  /// `resumed_reports` is the number of report steps before the checkpoint, if the run goes on from one.
  Writer(const Case& model, const Summary& summary, run::Folder& folder, const OutputOptions& options,
         WriterProgress& progress, std::optional<int> resumed_reports);
  ~Writer() override;

  void write(const Readings& results) override;
  void write_last(const Readings& results) override;
  void write_effort(const StepEffort& step) override;
  void settle() override;

  /// Whether the rows before the checkpoint have got other columns, so that a new checkpoint is due at once.
  bool has_new_columns() const;
  /// Does `action`, perhaps later and on another thread, once the case's arrays over cells have been written.
  void after_grid_files(std::function<void()> action);
  /// Writes fields that were taken earlier, after that many rows of the summary.
  void write_frame(const Readings& results, int rows, const formats::VtkData& data);

 private:
  struct Files;
  std::unique_ptr<Files> files_;
};

}  // namespace fluvia::reservoir
