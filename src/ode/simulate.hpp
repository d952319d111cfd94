#pragma once

#include <filesystem>

#include "fluvia/run.hpp"

namespace fluvia::ode {

/// `fluvia ode`: integrates every run of a case file and writes the results.
RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options);

}  // namespace fluvia::ode
