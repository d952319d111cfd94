#pragma once

#include <vector>

namespace fluvia::reservoir {

/// What the choice of time steps needs to know of the wells at one moment.
struct WellSurvey {
  /// For each well and component, the amount that leaves the reservoir in a second. Injection is negative.
  std::vector<double> flows;
  /// For each well and then each group, how near it is to an economic limit: 1 is on it, and more is beyond.
  /// Empty if there are no such limits.
  std::vector<double> strains;
};

}  // namespace fluvia::reservoir
