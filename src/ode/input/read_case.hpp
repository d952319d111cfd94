#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "fluvia/keys.hpp"
#include "ode/input/case.hpp"

namespace fluvia::ode {

/// Reads and checks a case. `overrides` are those of `--set`, and `precision` that of `--precision`.
Case read_case(const CaseKeys& keys, const std::map<std::string, std::string>& overrides = {},
               std::optional<device::Precision> precision = {});

}  // namespace fluvia::ode
