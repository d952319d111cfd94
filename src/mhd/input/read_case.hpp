#pragma once

#include <filesystem>
#include <map>

#include "formats/toml_case.hpp"
#include "mhd/input/case.hpp"

namespace fluvia::mhd {

/// The pairs of `--set`.
using Overrides = std::map<std::string, std::string>;

Case read_case(const formats::TomlValue& root);

/// Reads a parameter file of DPEcho. The changes and the overrides are keys of a case file.
Case read_dpecho_case(const CaseKeys& source, Overrides overrides = {});

}  // namespace fluvia::mhd
