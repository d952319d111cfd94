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

/// Runs a program without a shell and waits for it.
ProcessResult run_process(const std::vector<std::string>& command);

/// Where PATH has the program `name`. A name with a slash is taken as a path.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// An environment variable, unless it is unset or empty.
std::optional<std::string> environment(const char* name);

/// Refuses an input whose reading alone takes more than the memory of the machine, or its limit on this
/// process, before the system would end it without a word. `what` is the subject of the message.
void require_memory(double bytes, const std::string& what, const Location& where);

}  // namespace fluvia
