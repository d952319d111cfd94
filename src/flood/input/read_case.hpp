#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "flood/input/case.hpp"
#include "fluvia/keys.hpp"

namespace fluvia::flood {

/// The pairs of `--set`.
using Overrides = std::map<std::string, std::string>;

/// Reads a case of our own.
Case read_case(const CaseKeys& keys, const Overrides& overrides = {});

/// Reads the modset.json of FLUXOS. The changes and the overrides are keys of our own [scheme] and [output],
/// and time.end.
Case read_fluxos_case(const CaseKeys& keys, const Overrides& overrides = {});

}  // namespace fluvia::flood
