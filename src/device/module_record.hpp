#pragma once

#include <filesystem>

#include "device/module_source.hpp"

namespace fluvia::device {

/// Saves a module in `folder`, under a name that its content decides, so that it can be compiled later
/// for processors that are not at hand.
void record_module(const ModuleSource& source, const std::filesystem::path& folder);

ModuleSource read_recorded_module(const std::filesystem::path& file);

}  // namespace fluvia::device
