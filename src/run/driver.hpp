#pragma once

#include <cmath>

#include "run/session.hpp"
#include "run/solver_run.hpp"

namespace fluvia::run {

/// The loop of every solver: steps, output, and the checkpoints on the way and at the end.
class Driver {
 public:
  Driver(Session& session, SolverRun& run);

  /// Whether the case has ended, or a signal, `--steps` or `--until` has stopped it.
  bool over() const { return stopped_ || run_.position().finished; }
  void step(double latest = INFINITY);
  /// Ends the run where it stands, with a checkpoint from which it can go on.
  void end();

 private:
  void decide_on_stop(bool needs_checkpoint);

  Session& session_;
  SolverRun& run_;
  bool stopped_ = false;
};

/// Takes a case to its end, as the command does.
RunOutcome drive(const std::string& solver, const std::filesystem::path& input, const RunOptions& options,
                 const Opener& open);

}  // namespace fluvia::run
