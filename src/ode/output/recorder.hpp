#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/background.hpp"
#include "comm/communicator.hpp"
#include "ode/output/results.hpp"
#include "run/state_set.hpp"

namespace fluvia::ode {

/// What a checkpoint holds: the runs that are done are in the result files. The root keeps count.
struct Tally {
  double end = 0;  ///< The time that they were integrated to.
  /// If not 0, their summaries are from so many samples a window, though the case asks for none.
  int window_samples = 0;
  long long runs = 0;
  long long failed_runs = 0;
  long long stiff_runs = 0;
  long long rejected_steps = 0;
  long long first_failed_run = 0;
  int first_failure = 0;
  double first_failure_time = 0;
  std::vector<double> first_failure_results;  ///< Its value in each `FinalColumn`.
  std::vector<double> ensemble;               ///< The statistics of the run whose paths are under way.
  std::vector<long long> marks;

  void join(run::StateSet& state);
  /// Returns the chunk's accepted steps.
  long long add(const Chunk& chunk);
  std::string describe_failures(const Case& problem) const;
};

/// Takes the ranks' chunks to the root, which counts them, and writes them while the next are integrated.
class Recorder {
 public:
  /// Only the root has `results`.
  Recorder(const comm::Communicator& ranks, ChunkWriter* results, Tally& tally, bool spare_thread)
      : ranks_(ranks), results_(results), tally_(tally), writer_(spare_thread ? 1 : 0) {}

  /// Takes each rank's share of the next `runs` runs, and returns their accepted steps. `chunk` is left with
  /// arrays to use again.
  long long take(Chunk& chunk, long long runs);
  /// Returns once the files and the tally hold all that was taken, as a checkpoint needs.
  void settle() { writer_.wait(); }

 private:
  const comm::Communicator& ranks_;
  ChunkWriter* results_;
  Tally& tally_;
  Chunk being_written_;
  Background writer_;
};

}  // namespace fluvia::ode
