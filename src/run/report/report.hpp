#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace fluvia::run::report {

/// Writes one page about the run in `folder`, from its run.json and its result files.
void write(const std::filesystem::path& folder);
/// The same without maps and the 3D view, whose time and memory a run that goes on cannot spare.
void write_curves_only(const std::filesystem::path& folder);

/// The page about the run in one folder, or the page that compares those in several.
std::string page_of(const std::vector<std::filesystem::path>& folders);
/// Whether a file holds such a page.
bool is_report(const std::filesystem::path& file);

}  // namespace fluvia::run::report
