#pragma once

#include <filesystem>

#include "fluvia/reservoir.hpp"
#include "fluvia/run.hpp"

// Each function runs a case as the command of its namespace's name does.

namespace fluvia::flood {
/// From a TOML file, or the modset.json of FLUXOS.
RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options = {});
}  // namespace fluvia::flood

namespace fluvia::ode {
RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options = {});
}  // namespace fluvia::ode

namespace fluvia::cfd {
/// From a Gmsh mesh and a configuration in PyFR's format.
RunOutcome simulate(const std::filesystem::path& mesh, const std::filesystem::path& configuration,
                    const RunOptions& options = {});
}  // namespace fluvia::cfd

namespace fluvia::mhd {
/// From a TOML file, or a .par file of DPEcho.
RunOutcome simulate(const std::filesystem::path& case_file, const RunOptions& options = {});
}  // namespace fluvia::mhd
