#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "run/record.hpp"

namespace fluvia::run {

/// The files that a run of release 0.1, which kept no list, has written in a folder. They are known by the
/// names that this release gave them. A table of `cfd` may have any name, and is left out.
std::vector<std::string> files_of_unlisted_run(const std::filesystem::path& folder, const Record& record);

}  // namespace fluvia::run
