#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "flood/input/case.hpp"

namespace fluvia::flood {

/// The pairs of `--set`.
using Overrides = std::map<std::string, std::string>;

/// Reads a case file of our own.
Case read_case(const std::filesystem::path& file, const Overrides& overrides = {});

/// Reads the modset.json of FLUXOS. The overrides are keys of our own [scheme] and [output], and time.end.
Case read_fluxos_case(const std::filesystem::path& file, const Overrides& overrides = {});

}  // namespace fluvia::flood
