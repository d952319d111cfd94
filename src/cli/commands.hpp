#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "fluvia/run.hpp"

namespace fluvia::cli {

using Inputs = std::vector<std::filesystem::path>;

/// A subcommand that runs a simulation, and so takes all of `RunOptions`.
struct SolverCommand {
  std::string name;
  std::string description;
  std::vector<std::string> inputs;  ///< The names of its files, for the help.
  std::function<RunOutcome(const Inputs&, const RunOptions&)> run;
};

/// A subcommand without arguments that prints something.
struct QueryCommand {
  std::string name;
  std::string description;
  std::function<std::string()> text;
};

/// Lists the examples or, given a name, writes one out and says how to run it.
std::string example_command(const std::string& name, std::filesystem::path folder, bool force);
/// Writes the report of a run again, or one that compares several, and says where it is. `file` may be empty.
std::string report_command(const Inputs& folders, std::filesystem::path file);

std::vector<SolverCommand> solver_commands();
std::vector<QueryCommand> query_commands();

}  // namespace fluvia::cli
