#pragma once

#include <vector>

#include "cfd/input/case.hpp"

namespace fluvia::cfd {

/// The arrays of a step, each the size of the solution.
enum class Register { none = -1, solution, stage, sum, error };

/// One stage, in the terms of `Update`. Factors of the rate are per unit of the step.
struct Stage {
  double time = 0;    ///< As a share of the step.
  double weight = 0;  ///< Of the rate in the whole step.
  Register input = Register::solution;
  Register base = Register::solution;
  Register output = Register::stage;
  double of_rate = 0;
  double of_base = 1;
  double of_input = 0;
  /// If there is one, `Register::sum` becomes it plus `weight` times the rate.
  Register old_sum = Register::none;
  std::optional<double> error_weight;
};

struct RungeKutta {
  /// With step control the result is left in `Register::stage`, and its error in `Register::error`. An
  /// implicit formulation has no stages here.
  explicit RungeKutta(const Timing& timing);

  std::vector<Stage> stages;
  int order;
  int registers;
  double reach;  ///< The largest stable product of the step with an eigenvalue.
};

}  // namespace fluvia::cfd
