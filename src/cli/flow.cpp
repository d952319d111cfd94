#include "cli/flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iostream>
#include <map>

#include "base/text.hpp"
#include "comm/communicator.hpp"
#include "fluvia/error.hpp"
#include "fluvia/reservoir.hpp"
#include "fluvia/version.hpp"

namespace fluvia::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* flow_usage = R"(Usage: fluvia flow [OPTIONS] DECK.DATA

Runs a deck as OPM Flow would, and writes the ECLIPSE files beside it. All else goes into DECK.fluvia.

  --output-dir=DIR                    Write there instead
  --threads-per-process=N
  --solver-max-time-step-in-days=DAYS
  --initial-time-step-in-days=DAYS
  --enable-tuning=false               Skip TUNING and NEXTSTEP
  --enable-dry-run=true               Check the deck and stop
  --enable-vtk-output=true
  --enable-terminal-output=false
  --parsing-strictness=low            Run in spite of unsupported keywords

Other options of Flow are listed and skipped.
)";

/// They would change the answer.
constexpr std::array refused_options{"enable-gravity", "load-step", "load-file", "sched-restart",
                                     "parameter-file"};

struct FlowRun {
  fs::path deck;
  fs::path folder;
  RunOptions options{.force = true, .settings = {{"output.vtk", "false"}}};
  std::vector<std::string> skipped;
};

bool is_on(const std::string& value) { return value == "true" || value == "1" || value.empty(); }

int thread_count(const std::string& value) {
  constexpr std::int64_t most = 4096;
  const std::optional<std::int64_t> count = parse_integer(value);
  if (!count || *count > most)
    throw InputError(fmt::format("--threads-per-process: give a whole number up to {}", most));
  return static_cast<int>(std::max<std::int64_t>(*count, 0));
}

void take_option(const std::string& name, const std::string& value, FlowRun& run) {
  RunOptions& options = run.options;
  const std::string flag = is_on(value) ? "true" : "false";
  const std::map<std::string, std::function<void()>> known{
      {"ecl-deck-file-name", [&] { run.deck = value; }},
      {"output-dir", [&] { run.folder = value; }},
      {"threads-per-process", [&] { options.threads = thread_count(value); }},
      {"solver-max-time-step-in-days", [&] { options.settings["step.max_days"] = value; }},
      {"initial-time-step-in-days", [&] { options.settings["step.first_days"] = value; }},
      {"enable-tuning", [&] { options.settings["tuning"] = flag; }},
      {"enable-vtk-output", [&] { options.settings["output.vtk"] = flag; }},
      {"enable-dry-run", [&] { options.check = is_on(value); }},
      {"enable-terminal-output", [&] { options.quiet = !is_on(value); }},
      {"parsing-strictness", [&] { options.allow.assign(value == "low" ? 1 : 0, "*"); }}};
  if (std::ranges::count(refused_options, name) > 0)
    throw InputError(fmt::format("--{} is not supported", name));
  if (known.contains(name)) {
    known.at(name)();
  } else {
    run.skipped.push_back("--" + name);
  }
}

FlowRun read_arguments(const std::vector<std::string>& arguments) {
  FlowRun run;
  for (const std::string& argument : arguments) {
    const std::size_t equals = std::min(argument.find('='), argument.size());
    if (argument.starts_with("--")) {
      take_option(argument.substr(2, equals - 2), argument.substr(std::min(equals + 1, argument.size())),
                  run);
    } else if (run.deck.empty()) {
      run.deck = argument;
    } else {
      throw InputError(
          fmt::format("\"{}\" would be a second deck; an option takes its value after =", argument));
    }
  }
  if (run.deck.empty()) throw InputError("a deck is required; --help lists the options");
  if (!fs::is_regular_file(run.deck) && fs::exists(run.deck.string() + ".DATA")) run.deck += ".DATA";
  if (run.folder.empty()) run.folder = run.deck.parent_path();
  run.options.out = run.folder / (run.deck.stem().string() + ".fluvia");
  return run;
}

/// A file that the deck itself reads stays as it is.
void hand_over(const FlowRun& run) {
  if (run.options.check || !comm::Communicator::world().root() || !fs::exists(run.options.out)) return;
  const std::vector<fs::path> inputs = reservoir::input_files(run.deck);
  for (const char* ending : {".EGRID", ".INIT", ".SMSPEC", ".UNSMRY", ".UNRST", ".RFT", ".PRT"}) {
    const std::string name = run.deck.stem().string() + ending;
    const fs::path target = run.folder / name;
    if (!fs::exists(run.options.out / name)) continue;
    if (fs::exists(target) &&
        std::ranges::any_of(inputs, [&](const fs::path& input) { return fs::equivalent(input, target); })) {
      std::cout << fmt::format("{} is an input, so the new one stays in {}\n", target.string(),
                               run.options.out.string());
    } else {
      fs::rename(run.options.out / name, target);
    }
  }
}

}  // namespace

RunOutcome flow_command(const std::vector<std::string>& arguments) {
  const auto has = [&](const char* option) { return std::ranges::count(arguments, option) > 0; };
  if (has("--version") || has("--help") || has("-h")) {
    std::cout << (has("--version") ? fmt::format("flow (Fluvia) {}\n", version()) : flow_usage);
    return {};
  }
  const FlowRun run = read_arguments(arguments);
  if (!run.skipped.empty())
    std::cout << fmt::format("Skipped {}: they steer Flow's own solvers and files\n",
                             join(run.skipped, ", "));
  RunOutcome outcome;
  try {
    outcome = reservoir::simulate(run.deck, run.options);
  } catch (const InputError&) {
    throw;
  } catch (const Error&) {
    hand_over(run);
    throw;
  }
  hand_over(run);
  return outcome;
}

}  // namespace fluvia::cli
