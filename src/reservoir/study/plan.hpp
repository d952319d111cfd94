#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "fluvia/adjoint.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// What a study asks for.
struct Plan {
  std::vector<Parameters> parameters;
  /// It gets the deck's model, and may add to the files that the study has read, and to its notes.
  std::function<Objective(const Case& model, std::vector<std::filesystem::path>& files,
                          std::vector<std::string>& notes)>
      objective;
  std::vector<Property> properties;
  bool maximize = false;
  double taylor_step = 0;  ///< 0: no Taylor test.
  int evaluations = 50;
  double tolerance = 1e-4;  ///< The share by which five iterations must improve the objective.
};

Plan read_plan(const std::filesystem::path& study);

}  // namespace fluvia::reservoir
