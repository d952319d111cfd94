#include <CLI/CLI.hpp>
#include <iostream>

#include "cli/cache.hpp"
#include "cli/commands.hpp"
#include "cli/flow.hpp"
#include "comm/communicator.hpp"
#include "fluvia/error.hpp"
#include "fluvia/version.hpp"

namespace fluvia::cli {
namespace {

constexpr int failed = 1;
constexpr int bad_input = 2;

/// Those that shape the kernels.
void add_model_options(CLI::App& app, RunOptions& options) {
  app.add_option("--device", options.device,
                 "auto, cpu, reference, cuda[:N], hip[:N], opencl[:N] or sycl[:N]");
  app.add_option("--threads", options.threads, "CPU threads; by default all")->check(CLI::Range(1, 4096));
  app.add_option("--steps", options.steps, "Stop after this many steps")->check(CLI::PositiveNumber);
  app.add_option("--precision", options.precision)->check(CLI::IsMember({"double", "single"}));
  app.add_option("--allow", options.allow, "Run a deck although this keyword is unsupported")
      ->type_name("KEYWORD")
      ->delimiter(',')
      ->allow_extra_args(false);
  app.add_flag("--quiet", options.quiet, "Show no progress");
  const auto set = [&options](const std::vector<std::string>& pairs) {
    for (const std::string& pair : pairs) {
      const std::size_t equals = pair.find('=');
      if (equals == std::string::npos) throw CLI::ValidationError("--set " + pair, "write KEY=VALUE");
      options.settings[pair.substr(0, equals)] = pair.substr(equals + 1);
    }
  };
  app.add_option_function<std::vector<std::string>>("--set", set, "Override one setting")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

void add_run_options(CLI::App& app, RunOptions& options) {
  app.add_option("--out", options.out, "Folder for the results; by default INPUT-results")->type_name("DIR");
  auto* force = app.add_flag("--force", options.force, "Replace the results of an earlier run");
  app.add_flag("--resume", options.resume, "Go on from the last checkpoint in --out")->excludes(force);
  app.add_option("--from", options.from, "Start from the last checkpoint of the run in this folder")
      ->type_name("DIR");
  app.add_option("--until", options.until, "Stop at this time, in the case's unit")
      ->check(CLI::PositiveNumber);
  app.add_flag("--check", options.check, "Check the input, describe the case and stop");
  add_model_options(app, options);
}

CLI::App& add_solver(CLI::App& app, const SolverCommand& command, Inputs& inputs) {
  CLI::App& subcommand = *app.add_subcommand(command.name, command.description);
  for (const std::string& name : command.inputs) {
    subcommand.add_option_function<std::string>(name, [&](const auto& file) { inputs.emplace_back(file); })
        ->required();
  }
  return subcommand;
}

void add_cache_command(CLI::App& app, Inputs& inputs, RunOptions& options, RunOutcome& outcome) {
  CLI::App& cache = *app.add_subcommand("cache", "Show, fill or clear the cache of compiled kernels");
  cache.require_subcommand(0, 1);
  cache.callback([] { std::cout << describe_cache(); });
  cache.add_subcommand("clear", "Remove all compiled kernels")->callback([] { std::cout << clear_cache(); });
  CLI::App& fill =
      *cache.add_subcommand("fill", "Compile the kernels of a case, for machines without a compiler");
  fill.require_subcommand(1);
  for (const SolverCommand& command : solver_commands()) {
    CLI::App& subcommand = add_solver(fill, command, inputs);
    add_model_options(subcommand, options);
    subcommand.callback([&, command] { outcome = fill_cache(command, inputs, options); });
  }
}

int run(int argc, char** argv) {
  const bool root = comm::Communicator::world().root();
  if (!root) std::cout.setstate(std::ios::failbit);
  const auto status_of = [](const RunOutcome& outcome) {
    return outcome.signal == 0 ? 0 : 128 + outcome.signal;
  };
  // Flow's options pass as they are.
  if (std::filesystem::path(argv[0]).filename() == "flow")
    return status_of(flow_command({argv + 1, argv + argc}));
  if (argc > 1 && std::string(argv[1]) == "flow") return status_of(flow_command({argv + 2, argv + argc}));
  CLI::App app("Fluvia simulates flow on CPUs and GPUs.", "fluvia");
  app.set_version_flag("--version", version());
  app.require_subcommand(1);
  RunOptions options;
  RunOutcome outcome;
  Inputs inputs;
  for (const SolverCommand& command : solver_commands()) {
    CLI::App& subcommand = add_solver(app, command, inputs);
    add_run_options(subcommand, options);
    subcommand.callback([&, command] { outcome = command.run(inputs, options); });
  }
  app.add_subcommand("flow", "Simulate a reservoir, with the options and the files of OPM Flow");
  for (const QueryCommand& command : query_commands()) {
    app.add_subcommand(command.name, command.description)->callback([command] {
      std::cout << command.text();
    });
  }
  add_cache_command(app, inputs, options, outcome);
  std::string name;
  CLI::App& example = *app.add_subcommand("example", "List the examples, or write one out");
  example.add_option("NAME", name);
  example.add_option("--out", options.out, "Folder for its files; by default NAME")->type_name("DIR");
  example.add_flag("--force", options.force, "Replace files that have been changed");
  example.callback([&] { std::cout << example_command(name, options.out, options.force); });
  CLI::App& report =
      *app.add_subcommand("report", "Write the report of a run again, or compare several runs");
  report.add_option("DIR", inputs, "The folder of each run")->required();
  report.add_option("--out", options.out, "By default DIR/report.html, or for several runs comparison.html")
      ->type_name("FILE");
  report.callback([&] { std::cout << report_command(inputs, options.out); });
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error, std::cout, root ? std::cerr : std::cout) == 0 ? 0 : bad_input;
  }
  return status_of(outcome);
}

int complain(const char* message, int status) {
  if (comm::Communicator::speaks()) std::cerr << message << '\n';
  return status;
}

}  // namespace
}  // namespace fluvia::cli

int main(int argc, char** argv) {
  try {
    return fluvia::cli::run(argc, argv);
  } catch (const fluvia::InputError& error) {
    return fluvia::cli::complain(error.what(), fluvia::cli::bad_input);
  } catch (const std::bad_alloc&) {
    return fluvia::cli::complain("out of memory; --check tells how much the case needs", fluvia::cli::failed);
  } catch (const std::exception& error) {
    return fluvia::cli::complain(error.what(), fluvia::cli::failed);
  }
}
