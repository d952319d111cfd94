#pragma once

#include <string>

#include "cli/commands.hpp"

// What `fluvia cache` does.

namespace fluvia::cli {

std::string describe_cache();

/// Removes the compiled modules, and no other file.
std::string clear_cache();

/// Takes the first steps of a case in a scratch folder, and keeps its kernels: those of the `cpu` device as
/// portable modules.
RunOutcome fill_cache(const SolverCommand& command, const Inputs& inputs, RunOptions options);

}  // namespace fluvia::cli
