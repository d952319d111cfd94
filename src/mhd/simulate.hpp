#pragma once

#include <filesystem>

#include "fluvia/run.hpp"

namespace fluvia::mhd {

/// Runs an MHD case, as `fluvia mhd` does: a TOML file, or a .par file of DPEcho.
RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options = {});

}  // namespace fluvia::mhd
