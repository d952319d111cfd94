#pragma once

#include <cmath>
#include <vector>

namespace fluvia::reservoir {

/// The amounts that have entered and left the reservoir.
struct Balance {
  std::vector<double> gained;
  std::vector<double> lost;

  void book(int component, double gain) { (gain > 0 ? gained : lost)[component] += std::abs(gain); }
};

}  // namespace fluvia::reservoir
