#pragma once

#include <filesystem>

#include "fluvia/run.hpp"

namespace fluvia::flood {

/// Runs a flood case, as `fluvia flood` does: a TOML file, or the modset.json of FLUXOS.
RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options = {});

}  // namespace fluvia::flood
