#pragma once

#include <filesystem>

namespace fluvia::run::report {

/// Writes one page about the run in `folder`, from its run.json and its result files.
void write(const std::filesystem::path& folder);

}  // namespace fluvia::run::report
