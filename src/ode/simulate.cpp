#include "fluvia/solvers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/interruption.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "comm/partition.hpp"
#include "ode/input/read_case.hpp"
#include "ode/input/read_outputs.hpp"
#include "ode/output/columns.hpp"
#include "ode/output/recorder.hpp"
#include "ode/scheme/batch_solver.hpp"
#include "run/drive.hpp"

namespace fluvia::ode {
namespace {

std::string describe(const Case& problem) {
  const Stepping& stepping = problem.stepping;
  const long long runs = problem.model.sweep.runs();
  const std::size_t states = problem.model.states.size();
  return fmt::format(
      "{} run{} of {} state{} from t = {} to {}, by {}{}", runs, runs == 1 ? "" : "s", states,
      states == 1 ? "" : "s", problem.start, problem.end, stepping.method->name,
      stepping.stiff_method != nullptr ? " or, where stiff, " + stepping.stiff_method->name : "");
}

/// The most runs of a chunk whose numbers fit into `bytes`.
int chunk_capacity(const Case& problem, std::size_t bytes) {
  const std::size_t numbers = RunWidths(problem).total();
  constexpr std::size_t most_numbers = std::numeric_limits<int>::max();
  if (numbers > most_numbers) {
    throw InputError({problem.files[0].string()},
                     fmt::format("one run's results take {}; save less, or less often",
                                 format_bytes(8.0 * static_cast<double>(numbers))));
  }
  const std::size_t wanted = problem.chunk_runs > 0 ? problem.chunk_runs : bytes / sizeof(double) / numbers;
  const auto runs = static_cast<std::size_t>(problem.model.sweep.runs());
  return static_cast<int>(std::clamp<std::size_t>(wanted, 1, std::min(runs, most_numbers / numbers)));
}

constexpr std::size_t chunk_bytes = 200'000'000;

/// A step of a batch is a chunk of runs on each rank.
class Chunks {
 public:
  /// Only the root has `results`.
  Chunks(run::Session& session, const Case& problem, Results* results, Tally& tally)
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

/// Integrates the runs that are left, unless the session stops it first.
void integrate(run::Session& session, const Case& problem, Results* results, Tally& tally) {
  Chunks chunks(session, problem, results, tally);
  const long long total = problem.model.sweep.runs();
  const auto position = [&] {
    return run::Position{.fraction = static_cast<double>(tally.runs) / static_cast<double>(total),
                         .finished = tally.runs == total};
  };
  run::drive(session, {.position = position,
                       .label = [&] { return fmt::format("{} of {} runs", tally.runs, total); },
                       .step = [&](double) { return chunks.step(); },
                       .flush = [&] { chunks.settle(); },
                       .extendable = false});
}

run::Job job_of(const Case& problem, const std::map<std::string, std::string>& overrides, int ranks) {
  const auto capacity = static_cast<std::size_t>(chunk_capacity(problem, chunk_bytes));
  const std::size_t bytes = capacity * RunWidths(problem).total() * sizeof(double) * ranks;
  // One chunk is written while the next is fetched.
  const bool several_chunks = capacity * ranks < static_cast<std::size_t>(problem.model.sweep.runs());
  run::Job job{.demand = {.bytes = bytes,
                          .items = static_cast<std::size_t>(problem.model.sweep.runs()),
                          .double_precision = problem.precision == device::Precision::double_,
                          .host_bytes = several_chunks ? 2 * bytes : bytes},
               .files = problem.files,
               .case_file = problem.files.front(),
               .keys = formats::read_toml_case(problem.files.front(), overrides).flattened(),
               .free_keys = {"solver.chunk", "solver.precision"},
               .results = result_names(problem.outputs)};
  job.keys["the order of the sweep"] = join(problem.model.sweep.names(), ", ");
  job.keys["the order of the summaries"] = join(problem.outputs.summaries.columns(), ", ");
  std::vector<std::string> finals;
  for (const FinalEntry& entry : final_entries(problem.model)) finals.push_back(entry.name);
  job.keys["the order of the states"] = join(finals, ", ");
  return job;
}

void run_case(run::Session& session, const std::filesystem::path& case_file) {
  const RunOptions& options = session.options();
  const comm::Communicator& ranks = session.ranks();
  session.allow_ranks();
  const auto overrides = session.settings().take_rest();
  Case problem =
      read_case(case_file, overrides, options.precision ? std::optional(session.precision()) : std::nullopt);
  const bool cut = options.until && *options.until < problem.end;
  if (cut) {
    if (*options.until <= problem.start) throw InputError("--until must lie after the start of the runs");
    problem.end = *options.until;
    cut_outputs(problem.outputs, problem.end);
  }
  session.print(describe(problem));
  for (const std::string& note : problem.notes) session.note(note);
  if (!session.start(job_of(problem, overrides, ranks.size()))) return;

  Tally tally{.end = problem.end};
  tally.join(session.state());
  if (session.resume() && tally.end != problem.end) {
    session.note(fmt::format("the runs so far end at t = {}, so all start again", tally.end));
    tally = {.end = problem.end};
    session.count_step(
        0, [] { return std::string(); }, -session.steps());
    session.checkpoint();
  }
  if (tally.window_samples > 0) sample_windows(problem.outputs.summaries, tally.window_samples);
  std::unique_ptr<Results> results;
  ranks.on_root([&] {
    results =
        (problem.outputs.hdf5 ? open_hdf5_results : open_csv_results)(problem, session.folder(), tally.marks);
  });
  integrate(session, problem, results.get(), tally);

  session.set_count("runs", tally.runs);
  session.set_count("swept_names", problem.model.sweep.width());
  session.set_count("failed_runs", tally.failed_runs);
  session.set_count("rejected_steps", tally.rejected_steps);
  if (problem.stepping.stiff_method != nullptr) session.set_count("stiff_runs", tally.stiff_runs);
  ranks.on_root([&] {
    if (tally.failed_runs == problem.model.sweep.runs()) throw Error(tally.describe_failures(problem));
  });
  if (tally.failed_runs > 0) session.note(tally.describe_failures(problem));
  if (cut && tally.runs == problem.model.sweep.runs()) session.stop();
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options) {
  return run::Session::execute("ode", case_file, options,
                               [&](run::Session& session) { run_case(session, case_file); });
}

}  // namespace fluvia::ode
