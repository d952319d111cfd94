#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Reads and checks a case file. `overrides` are those of `--set`, and `precision` that of `--precision`.
Case read_case(const std::filesystem::path& path, const std::map<std::string, std::string>& overrides = {},
               std::optional<device::Precision> precision = {});

}  // namespace fluvia::ode
