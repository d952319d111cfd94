#include "ode/batch_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/interruption.hpp"
#include "base/stopwatch.hpp"
#include "comm/partition.hpp"
#include "ode/input/read_outputs.hpp"
#include "ode/job.hpp"
#include "ode/scheme/batch_solver.hpp"

namespace fluvia::ode {

/// A step of a batch is a chunk of runs on each rank.
class BatchRun::Chunks {
 public:
  /// Only the root has `results`.
  Chunks(run::Session& session, const Case& problem, ChunkWriter* results, Tally& tally)
      : session_(session),
        problem_(problem),
        tally_(tally),
        recorder_(session.ranks(), results, tally, session.has_spare_thread()) {
    const auto least = [&](long long count) {
      return static_cast<int>(session.ranks().min(static_cast<double>(count)));
    };
    const device::Traits& traits = session.device().traits();
    capacity_ = least(chunk_capacity(
        problem, traits.memory_bytes > 0 ? std::min(chunk_bytes, traits.memory_bytes / 4) : chunk_bytes));
    // Chunks grow while they are quick, so that progress shows and a signal loses little. On a CPU they stay
    // small enough for the cache.
    largest_ = least(std::min(capacity_, traits.massively_parallel ? capacity_ : 8192 * traits.threads));
    const long long first = traits.massively_parallel ? 1 << 16 : 128 * traits.threads;
    size_ = problem.chunk_runs > 0 ? capacity_ : least(std::min(largest_, first));
  }

  /// Returns the chunks' accepted steps. Chunks that a signal cuts short are dropped.
  long long step() {
    const comm::Communicator& ranks = session_.ranks();
    const Stopwatch clock;
    const long long runs = std::min(size_ * ranks.size(), problem_.model.sweep.runs() - tally_.runs);
    const auto start = [&](int rank) { return tally_.runs + comm::run_start(runs, ranks.size(), rank); };
    const bool whole =
        solve(start(ranks.rank()), static_cast<int>(start(ranks.rank() + 1) - start(ranks.rank())));
    if (ranks.any(!whole)) return 0;
    const auto writing = session_.phases()("output");
    const long long steps = recorder_.take(chunk_, runs);
    if (problem_.chunk_runs == 0 && ranks.max(clock.seconds()) < 0.5) size_ = std::min(4 * size_, largest_);
    return steps;
  }

  void settle() { recorder_.settle(); }

 private:
  bool solve(long long first_run, int runs) {
    const auto integrating = session_.phases()("integrate");
    try {
      if (!solver_) solver_.emplace(session_.device(), problem_, capacity_);
      solver_->solve(first_run, runs, chunk_);
      return true;
    } catch (const Interrupted&) {
      return false;
    }
  }

  run::Session& session_;
  const Case& problem_;
  Tally& tally_;
  Recorder recorder_;
  std::optional<BatchSolver> solver_;
  Chunk chunk_;
  int capacity_;
  long long largest_;
  long long size_;
};

BatchRun::BatchRun(run::Session& session, const CaseKeys& given, Case problem)
    : session_(session), problem_(std::move(problem)) {
  if (const std::optional<double> until = session.options().until; until && *until < problem_.end) {
    if (*until <= problem_.start) throw InputError("--until must lie after the start of the runs");
    if (problem_.stepping.max_cycles > 0)
      throw InputError("--until would shorten the cycle of [pacing]; change time.end");
    is_cut_ = true;
    problem_.end = *until;
    cut_outputs(problem_.outputs, problem_.end);
  }
  job_ = announce(session, given, problem_);
}

BatchRun::~BatchRun() = default;

bool BatchRun::start() {
  session_.allow_ranks();
  if (!session_.start(job_)) return false;
  resume();
  run::Destination& destination = session_.destination();
  session_.ranks().on_root([&] {
    if (problem_.outputs.hdf5 && destination.folder != nullptr) {
      writer_ = open_hdf5_results(problem_, *destination.folder, tally_.marks);
    } else {
      writer_ = open_csv_results(problem_, destination, tally_.marks);
    }
    if (!problem_.outputs.ensemble.empty())
      writer_ = with_ensemble(std::move(writer_), problem_, destination, tally_.marks, tally_.ensemble);
  });
  chunks_ = std::make_unique<Chunks>(session_, problem_, writer_.get(), tally_);
  return true;
}

void BatchRun::resume() {
  tally_.end = problem_.end;
  tally_.join(session_.state());
  if (session_.resume() && tally_.end != problem_.end) {
    session_.note(fmt::format("the runs so far end at t = {}, so all start again", tally_.end));
    tally_ = {.end = problem_.end};
    session_.count_steps(-session_.steps());
    session_.checkpoint();
  }
  if (tally_.window_samples > 0) sample_windows(problem_.outputs.summaries, tally_.window_samples);
}

run::Position BatchRun::position() const {
  const long long total = problem_.model.sweep.runs();
  return {.fraction = static_cast<double>(tally_.runs) / static_cast<double>(total),
          .finished = tally_.runs == total};
}

std::string BatchRun::label() const {
  return fmt::format("{} of {} runs", tally_.runs, problem_.model.sweep.runs());
}

long long BatchRun::step(double) {
  const auto stepping = session_.phases()("steps");
  return chunks_->step();
}

void BatchRun::flush() { chunks_->settle(); }

void BatchRun::end(bool stopped) {
  session_.set_count("runs", tally_.runs);
  session_.set_count("swept_names", problem_.model.sweep.width());
  session_.set_count("failed_runs", tally_.failed_runs);
  session_.set_count("rejected_steps", tally_.rejected_steps);
  if (problem_.stepping.stiff_method != nullptr) session_.set_count("stiff_runs", tally_.stiff_runs);
  session_.ranks().on_root([&] {
    if (tally_.failed_runs == problem_.model.sweep.runs()) throw Error(tally_.describe_failures(problem_));
  });
  if (tally_.failed_runs > 0) session_.note(tally_.describe_failures(problem_));
  if (is_cut_ && !stopped) session_.stop();
}

std::map<std::string, double> BatchRun::values() {
  return {{"runs", static_cast<double>(tally_.runs)},
          {"failed_runs", static_cast<double>(tally_.failed_runs)}};
}

}  // namespace fluvia::ode
