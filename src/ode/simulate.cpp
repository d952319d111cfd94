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
#include "ode/output/recorder.hpp"
#include "ode/scheme/batch_solver.hpp"
#include "run/session.hpp"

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
  Recorder recorder(ranks, results, tally, session.has_spare_thread());
  Chunk chunk;
  while (tally.runs < total) {
    const Stopwatch clock;
    const auto integrating = session.phases()("integrate");
    const long long runs = std::min(size * ranks.size(), total - tally.runs);
    const auto start = [&](int rank) { return tally.runs + comm::run_start(runs, ranks.size(), rank); };
    solver.solve(start(ranks.rank()), static_cast<int>(start(ranks.rank() + 1) - start(ranks.rank())), chunk);
    const auto writing = session.phases()("output");
    const long long steps = recorder.take(chunk, runs);
    session.count_step(
        static_cast<double>(tally.runs) / static_cast<double>(total),
        [&] { return fmt::format("{} of {} runs", tally.runs, total); }, steps);
    const bool stops = session.should_stop(-HUGE_VAL);
    const bool saves = session.checkpoint_due();
    if (stops || saves || tally.runs == total) recorder.settle();
    if (stops) return;
    if (saves) session.checkpoint();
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
  if (tally.window_samples > 0) sample_windows(problem.outputs.summaries, tally.window_samples);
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
    if (tally.failed_runs == problem.model.sweep.runs()) throw Error(tally.describe_failures(problem));
  });
  if (tally.failed_runs > 0) session.note(tally.describe_failures(problem));
  if (cut || tally.runs < problem.model.sweep.runs()) session.stop();
}

}  // namespace

RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options) {
  return run::Session::execute("ode", case_file, options,
                               [&](run::Session& session) { run_case(session, case_file); });
}

}  // namespace fluvia::ode
