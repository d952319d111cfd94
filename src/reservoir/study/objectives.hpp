#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fluvia/adjoint.hpp"
#include "formats/toml_case.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

std::vector<std::string> objective_kinds();

/// The `[objective]` of a study. A file of observations is added to `files`, and remarks on it to `notes`.
Objective read_objective(const formats::TomlValue& given, const Case& model,
                         std::vector<std::filesystem::path>& files, std::vector<std::string>& notes);

}  // namespace fluvia::reservoir
