#pragma once

#include "formats/toml_case.hpp"
#include "reservoir/study/mismatch.hpp"
#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {

/// The summary vectors that a key or a value of the study names.
std::vector<SummaryVector> vectors_of(const Case& model, const formats::TomlValue& given,
                                      const std::string& label);

/// An `[objective]` of the kind "mismatch". Files of observations are added to `files`, and remarks on them
/// to `notes`.
Mismatch read_mismatch(const formats::TomlValue& given, const Case& model,
                       std::vector<std::filesystem::path>& files, std::vector<std::string>& notes);

}  // namespace fluvia::reservoir
