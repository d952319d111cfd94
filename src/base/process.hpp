#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "fluvia/error.hpp"

namespace fluvia {

struct ProcessResult {
  int status = 0;      ///< The exit status, or 128 plus the signal that ended the process.
  std::string output;  ///< Standard output and standard error together.
};

/// Runs a program without a shell and waits for it. Ctrl-C does not reach it; if the thread is interrupted,
/// it is ended with its children. `variables`, each as NAME=VALUE, come before this process's environment.
ProcessResult run_process(const std::vector<std::string>& command,
                          const std::vector<std::string>& variables = {});

/// Where PATH has the program `name`. A name with a slash is taken as a path.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

}  // namespace fluvia
