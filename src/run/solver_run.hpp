#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "fluvia/keys.hpp"
#include "run/recording.hpp"

namespace fluvia::run {

class Session;

/// Where a run stands.
struct Position {
  double time = 0;      ///< In the unit of `--until`.
  double fraction = 0;  ///< The share of the whole run that is done.
  bool finished = false;
};

/// A solver with its case and its output, as a `Driver` and a `Simulation` see it. All ranks make the same
/// calls.
class SolverRun {
 public:
  virtual ~SolverRun() = default;

  virtual Position position() const = 0;
  /// Says where the run stands, beside the progress bar.
  virtual std::string label() const = 0;
  /// Takes a step that ends at `latest` if not before. It returns how many steps that counts as.
  virtual long long step(double latest) = 0;
  /// Writes what any run of the case writes at this time, whether it ends here or not.
  virtual void write_due() {}
  /// Brings the results, and what the state set says of them, up to date for a checkpoint.
  virtual void flush() = 0;
  /// Writes what only the end of a run, or a stop, calls for, and gives the session its figures. A run that
  /// goes on from here drops that.
  virtual void end(bool stopped) = 0;
  /// Whether the finished run could go on, and so leaves a checkpoint.
  virtual bool is_extendable() const { return true; }
  /// Whether resuming has rewritten files, so that the last checkpoint no longer fits them.
  virtual bool has_rewritten_files() const { return false; }

  // The rest is for a `Simulation`.

  /// Its unit of time, in that of `--until`.
  virtual double time_unit() const { return 1; }
  /// When fields or a report are next due.
  virtual double next_output_time() const = 0;
  virtual std::map<std::string, double> values() = 0;
  virtual Fields fields() = 0;
};

/// Reads a case, starts the session and resumes it. It returns null if there is nothing to run.
using Opener = std::function<std::unique_ptr<SolverRun>(Session&)>;

/// What the record and the default output folder are named after.
inline std::filesystem::path input_name(const CaseKeys& keys) {
  return keys.file.empty() ? "model" : keys.file;
}

/// An opener for a `Run` whose constructor reads the model, and whose `start` says if there is anything to
/// run.
template <class Run, class Model>
Opener opener(Model model) {
  return [model = std::move(model)](Session& session) -> std::unique_ptr<SolverRun> {
    auto run = std::make_unique<Run>(session, model);
    if (!run->start()) return nullptr;
    return run;
  };
}

}  // namespace fluvia::run
