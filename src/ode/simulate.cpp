#include "fluvia/solvers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "comm/partition.hpp"
#include "ode/input/read_case.hpp"
#include "ode/input/read_outputs.hpp"
#include "ode/output/columns.hpp"
#include "ode/output/results.hpp"
#include "ode/scheme/batch_solver.hpp"
#include "run/session.hpp"

namespace fluvia::ode {
namespace {

/// What a checkpoint holds: the runs that are done are in the result files. The root keeps count.
struct Tally {
  double end = 0;  ///< The time that they were integrated to.
  long long runs = 0;
  long long failed_runs = 0;
  long long stiff_runs = 0;
  long long rejected_steps = 0;
  long long first_failed_run = 0;
  int first_failure = 0;
  double first_failure_time = 0;
  std::vector<long long> marks;

  void join(run::StateSet& state) {
    state.add("end", end);
    state.add("runs", runs);
    state.add("failed_runs", failed_runs);
    state.add("stiff_runs", stiff_runs);
    state.add("rejected_steps", rejected_steps);
    state.add("first_failed_run", first_failed_run);
    state.add("first_failure", first_failure);
    state.add("first_failure_time", first_failure_time);
    state.add("marks", marks);
  }

  /// Returns the chunk's accepted steps.
  long long add(const Chunk& chunk) {
    long long steps = 0;
    for (int run = 0; run < chunk.runs; ++run) {
      const auto finals = chunk.finals_of(run);
      steps += static_cast<long long>(finals[FinalColumn::steps]);
      rejected_steps += static_cast<long long>(finals[FinalColumn::rejected_steps]);
      if (chunk.status(run) == Status::ok || failed_runs++ > 0) continue;
      first_failed_run = chunk.first_run + run;
      first_failure = static_cast<int>(chunk.status(run));
      first_failure_time = finals[FinalColumn::time];
    }
    runs += chunk.runs;
    stiff_runs += chunk.stiff_runs;
    return steps;
  }
};

std::string describe(const Case& problem) {
  const Stepping& stepping = problem.stepping;
  const long long runs = problem.model.sweep.runs();
  const std::size_t states = problem.model.states.size();
  return fmt::format(
      "{} run{} of {} state{} from t = {} to {}, by {}{}", runs, runs == 1 ? "" : "s", states,
      states == 1 ? "" : "s", problem.start, problem.end, stepping.method->name,
      stepping.stiff_method != nullptr ? " or, where stiff, " + stepping.stiff_method->name : "");
}

std::string describe_failures(const Tally& tally) {
  constexpr std::array causes = {
      "", "a state or its rate is not a finite number",
      "the solution may blow up there, or the tolerance is too fine",
      "raise solver.max_steps, unless the model is stiff for its method or a condition keeps flipping",
      "an event fires ever more often; add one that stops the run before that"};
  return fmt::format("{} of {} runs failed. The first is run {}, with {} at t = {}: {}", tally.failed_runs,
                     tally.runs, tally.first_failed_run,
                     status_name(static_cast<Status>(tally.first_failure)), tally.first_failure_time,
                     causes.at(tally.first_failure));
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

/// Brings each rank's chunk of the next `runs` runs to the root, one at a time, and returns their steps.
long long collect(const comm::Communicator& ranks, Chunk& chunk, long long runs, Results* results,
                  Tally& tally) {
  const long long first = tally.runs;
  const std::vector<long long> stiff_runs = ranks.each(chunk.stiff_runs);
  long long steps = 0;
  for (int rank = 0; rank < ranks.size(); ++rank) {
    for (auto* values : {&chunk.swept, &chunk.finals, &chunk.series, &chunk.summaries})
      ranks.hand_in(*values, rank);
    chunk.first_run = first + comm::run_start(runs, ranks.size(), rank);
    chunk.runs = static_cast<int>(first + comm::run_start(runs, ranks.size(), rank + 1) - chunk.first_run);
    chunk.stiff_runs = static_cast<int>(stiff_runs[rank]);
    if (!ranks.root() || chunk.runs == 0) continue;
    results->write(chunk);
    steps += tally.add(chunk);
  }
  if (ranks.root()) tally.marks = results->flush();
  tally.runs = first + runs;
  return ranks.each(steps)[0];
}

/// Integrates the runs that are left, unless the session stops it first. Only the root has `results`.
void integrate(run::Session& session, const Case& problem, Results* results, Tally& tally) {
  const comm::Communicator& ranks = session.ranks();
  const auto least = [&](long long count) { return static_cast<int>(ranks.min(static_cast<double>(count))); };
  const device::Traits& traits = session.device().traits();
  const int capacity = least(chunk_capacity(
      problem, traits.memory_bytes > 0 ? std::min(chunk_bytes, traits.memory_bytes / 4) : chunk_bytes));
  BatchSolver solver(session.device(), problem, capacity);
  const long long total = problem.model.sweep.runs();
  // Chunks grow while they are quick, so that progress shows and a signal is soon heard. On a CPU they
  // stay small enough for the cache.
  const long long largest =
      least(std::min(capacity, traits.massively_parallel ? capacity : 8192 * traits.threads));
  long long size =
      problem.chunk_runs > 0
          ? capacity
          : least(std::min<long long>(largest, traits.massively_parallel ? 1 << 16 : 128 * traits.threads));
  while (tally.runs < total) {
    const Stopwatch clock;
    const auto integrating = session.phases()("integrate");
    const long long runs = std::min(size * ranks.size(), total - tally.runs);
    const auto start = [&](int rank) { return tally.runs + comm::run_start(runs, ranks.size(), rank); };
    Chunk& chunk =
        solver.solve(start(ranks.rank()), static_cast<int>(start(ranks.rank() + 1) - start(ranks.rank())));
    const auto writing = session.phases()("output");
    const long long steps = collect(ranks, chunk, runs, results, tally);
    session.count_step(
        static_cast<double>(tally.runs) / static_cast<double>(total),
        [&] { return fmt::format("{} of {} runs", tally.runs, total); }, steps);
    if (session.should_stop(-HUGE_VAL)) return;
    if (session.checkpoint_due()) session.checkpoint();
    if (problem.chunk_runs == 0 && ranks.max(clock.seconds()) < 0.5) size = std::min(4 * size, largest);
  }
}

void remove_results(const std::filesystem::path& folder) {
  for (const char* name : {"final.csv", "series.csv", "summaries.csv", "results.h5"})
    std::filesystem::remove(folder / name);
}

void run_case(run::Session& session, const std::filesystem::path& case_file) {
  const RunOptions& options = session.options();
  const comm::Communicator& ranks = session.ranks();
  session.allow_ranks();
  Case problem = read_case(case_file, session.settings().take_rest(),
                           options.precision ? std::optional(session.precision()) : std::nullopt);
  const bool cut = options.until && *options.until < problem.end;
  if (cut) {
    if (*options.until <= problem.start) throw InputError("--until must lie after the start of the runs");
    problem.end = *options.until;
    cut_outputs(problem.outputs, problem.end);
  }
  session.print(describe(problem));
  for (const std::string& note : problem.notes) session.note(note);
  const auto capacity = static_cast<std::size_t>(chunk_capacity(problem, chunk_bytes));
  const device::Demand demand{.bytes = capacity * RunWidths(problem).total() * sizeof(double) * ranks.size(),
                              .items = static_cast<std::size_t>(problem.model.sweep.runs()),
                              .double_precision = problem.precision == device::Precision::double_};
  if (!session.start(demand, problem.files)) return;

  Tally tally{.end = problem.end};
  tally.join(session.state());
  if (session.resume() && tally.end != problem.end) {
    session.note(fmt::format("the runs so far end at t = {}, so all start again", tally.end));
    tally = {.end = problem.end};
    session.count_step(
        0, [] { return std::string(); }, -session.steps());
    session.checkpoint();
  }
  std::unique_ptr<Results> results;
  ranks.on_root([&] {
    if (tally.marks.empty()) remove_results(session.out());
    results =
        (problem.outputs.hdf5 ? open_hdf5_results : open_csv_results)(problem, session.out(), tally.marks);
  });
  integrate(session, problem, results.get(), tally);

  session.set_count("runs", tally.runs);
  session.set_count("swept_names", problem.model.sweep.width());
  session.set_count("failed_runs", tally.failed_runs);
  session.set_count("rejected_steps", tally.rejected_steps);
  if (problem.stepping.stiff_method != nullptr) session.set_count("stiff_runs", tally.stiff_runs);
  ranks.on_root([&] {
    if (tally.failed_runs == problem.model.sweep.runs()) throw Error(describe_failures(tally));
  });
  if (tally.failed_runs > 0) session.note(describe_failures(tally));
  if (cut || tally.runs < problem.model.sweep.runs()) session.stop();
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options) {
  return run::Session::execute("ode", case_file, options,
                               [&](run::Session& session) { run_case(session, case_file); });
}

}  // namespace fluvia::ode
