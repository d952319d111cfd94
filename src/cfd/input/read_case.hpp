#pragma once

#include <filesystem>
#include <map>

#include "cfd/input/case.hpp"

namespace fluvia::cfd {

/// Reads a Gmsh mesh and a configuration in PyFR's format. `overrides` maps `section.key` to a value.
Case read_case(const std::filesystem::path& mesh, const std::filesystem::path& configuration,
               const std::map<std::string, std::string>& overrides = {});

}  // namespace fluvia::cfd
