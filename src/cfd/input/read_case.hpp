#pragma once

#include <filesystem>
#include <map>

#include "cfd/input/case.hpp"
#include "fluvia/cfd.hpp"

namespace fluvia::cfd {

/// Reads a mesh and a configuration in PyFR's format. `overrides` maps `section.key` to a value.
Case read_case(const Model& given, const std::map<std::string, std::string>& overrides = {});

}  // namespace fluvia::cfd
