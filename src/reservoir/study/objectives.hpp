#pragma once

#include <memory>

#include "formats/toml_case.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/study/mismatch.hpp"

namespace fluvia::reservoir {

struct Goal {
  Objective objective;
  std::shared_ptr<const Mismatch> mismatch;  ///< Null if the objective is none.
};

std::vector<std::string> objective_kinds();

/// The `[objective]` of a study. A file of observations is added to `files`, and remarks on it to `notes`.
Goal read_goal(const formats::TomlValue& given, const Case& model, std::vector<std::filesystem::path>& files,
               std::vector<std::string>& notes);

}  // namespace fluvia::reservoir
