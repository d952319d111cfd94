#pragma once

#include <functional>
#include <string>

#include "run/session.hpp"

namespace fluvia::run {

/// Where a run stands.
struct Position {
  double time = 0;      ///< In the unit of `--until`.
  double fraction = 0;  ///< The share of the whole run that is done.
  bool finished = false;
};

/// A solver with its output, as `drive` sees it. All ranks make the same calls.
struct Stepping {
  std::function<Position()> position;
  /// Says where the run stands, beside the progress bar.
  std::function<std::string()> label;
  /// Takes a step that ends at `latest` if not before. It returns how many steps that counts as.
  std::function<long long(double latest)> step;
  /// Writes what any run of the case writes at this time, whether it ends here or not.
  std::function<void()> write_due = [] {};
  /// Brings the files, and what the state set says of them, up to date for a checkpoint.
  std::function<void()> flush;
  /// Writes what only the end of a run, or a stop, calls for. A run that goes on from here drops it.
  std::function<void(bool stopped)> write_last = [](bool) {};
  bool extendable = true;  ///< Whether the finished run could go on, and so leaves a checkpoint.
};

/// Steps a run to its end, or until a signal, `--steps` or `--until` stops it. It writes checkpoints on the
/// way, and one where it ends, from which the run can be extended.
void drive(Session& session, const Stepping& run);

}  // namespace fluvia::run
