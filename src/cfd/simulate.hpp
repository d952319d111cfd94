#pragma once

#include "fluvia/run.hpp"

namespace fluvia::cfd {

/// Runs a case from a Gmsh mesh and a configuration in PyFR's format.
RunOutcome simulate(const std::filesystem::path& mesh, const std::filesystem::path& configuration,
                    const RunOptions& options);

}  // namespace fluvia::cfd
