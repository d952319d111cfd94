#include "ode/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "base/text.hpp"
#include "ode/output/columns.hpp"
#include "ode/output/results.hpp"

namespace fluvia::ode {
namespace {

/// Such as " ms", or " times 0.1 s".
std::string unit_after_number(const std::string& unit) {
  if (unit.empty()) return "";
  return (std::isdigit(static_cast<unsigned char>(unit[0])) != 0 ? " times " : " ") + unit;
}

std::string describe(const Case& problem) {
  const Stepping& stepping = problem.stepping;
  const long long runs = problem.model.sweep.runs();
  const std::size_t states = problem.model.own_states();
  return fmt::format(
      "{} run{} of {} state{} from t = {} to {}{}, by {}{}", runs, runs == 1 ? "" : "s", states,
      states == 1 ? "" : "s", problem.start, problem.end, unit_after_number(problem.model.time_unit),
      stepping.method->name,
      stepping.stiff_method != nullptr ? " or, where stiff, " + stepping.stiff_method->name : "");
}

run::Job job_of(const CaseKeys& given, const Case& problem, int ranks) {
  const auto capacity = static_cast<std::size_t>(chunk_capacity(problem, chunk_bytes));
  const std::size_t bytes = capacity * RunWidths(problem).total() * sizeof(double) * ranks;
  // One chunk is written while the next is fetched.
  const bool several_chunks = capacity * ranks < static_cast<std::size_t>(problem.model.sweep.runs());
  run::Job job{.demand = {.bytes = bytes,
                          .items = static_cast<std::size_t>(problem.model.sweep.runs()),
                          .double_precision = problem.precision == device::Precision::double_,
                          .host_bytes = several_chunks ? 2 * bytes : bytes},
               .files = problem.files,
               .case_file = given.file,
               .keys = problem.keys,
               .free_keys = {"solver.chunk", "solver.precision"},
               .results = result_names(problem.outputs),
               .has_program_data = !given.changes.empty()};
  job.keys["the order of the sweep"] = join(problem.model.sweep.names(), ", ");
  job.keys["the order of the summaries"] = join(problem.outputs.summaries.columns(), ", ");
  std::vector<std::string> finals;
  for (const FinalEntry& entry : final_entries(problem.model)) finals.push_back(entry.name);
  job.keys["the order of the states"] = join(finals, ", ");
  return job;
}

}  // namespace

int chunk_capacity(const Case& problem, std::size_t bytes) {
  const std::size_t numbers = RunWidths(problem).total();
  constexpr std::size_t most_numbers = std::numeric_limits<int>::max();
  if (numbers > most_numbers) {
    throw InputError({problem.files.empty() ? "" : problem.files[0].string()},
                     fmt::format("one run's results take {}; save less, or less often",
                                 format_bytes(8.0 * static_cast<double>(numbers))));
  }
  const std::size_t wanted = problem.chunk_runs > 0 ? problem.chunk_runs : bytes / sizeof(double) / numbers;
  const auto runs = static_cast<std::size_t>(problem.model.sweep.runs());
  return static_cast<int>(std::clamp<std::size_t>(wanted, 1, std::min(runs, most_numbers / numbers)));
}

run::Job announce(run::Session& session, const CaseKeys& given, const Case& problem) {
  session.print(describe(problem));
  for (const std::string& note : problem.notes) session.note(note);
  return job_of(given, problem, session.ranks().size());
}

}  // namespace fluvia::ode
