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

std::vector<SolverCommand> solver_commands();
std::vector<QueryCommand> query_commands();

}  // namespace fluvia::cli
