#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace fluvia::reservoir {

/// The amounts that have entered and left the reservoir.
struct Balance {
  std::vector<double> gained;
  std::vector<double> lost;

  void book(int component, double gain) { (gain > 0 ? gained : lost)[component] += std::abs(gain); }

  /// What a component's imbalance is held against: all of it that has entered and left, but no less than a
  /// hundredth of that for the first `fluids` components together.
  double turnover(int component, int fluids) const {
    double all = 0;
    for (int c = 0; c < fluids; ++c) all += gained[c] + lost[c];
    return std::max(gained[component] + lost[component], 0.01 * all);
  }
};

}  // namespace fluvia::reservoir
