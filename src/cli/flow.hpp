#pragma once

#include <string>
#include <vector>

#include "fluvia/run.hpp"

namespace fluvia::cli {

/// Runs a deck with the arguments of OPM Flow. The run has a folder of its own, from which its ECLIPSE files
/// then move beside the deck, or to --output-dir.
RunOutcome flow_command(const std::vector<std::string>& arguments);

}  // namespace fluvia::cli
