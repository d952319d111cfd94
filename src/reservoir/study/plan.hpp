#pragma once

#include <functional>
#include <optional>

#include "reservoir/study/ensemble_plan.hpp"
#include "reservoir/study/objectives.hpp"

namespace fluvia::reservoir {

/// What a study asks for.
struct Plan {
  std::vector<Parameters> parameters;
  /// It gets the deck's model, and may add to the files that the study has read, and to its notes. It is
  /// empty for an ensemble without an objective.
  std::function<Goal(const Case& model, std::vector<std::filesystem::path>& files,
                     std::vector<std::string>& notes)>
      goal;
  std::vector<Property> properties;
  bool maximize = false;
  double taylor_step = 0;  ///< 0: no Taylor test.
  int evaluations = 50;
  double tolerance = 1e-4;  ///< The share by which five iterations must improve the objective.
  std::optional<EnsemblePlan> ensemble;
};

/// Unless it is `for_ensemble`, a study needs an objective and a parameter.
Plan read_plan(const std::filesystem::path& study, bool for_ensemble = false);

}  // namespace fluvia::reservoir
