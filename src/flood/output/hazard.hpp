#pragma once

#include <array>

namespace fluvia::flood {

/// The class of flood hazard, from 1 (generally safe) to 6 (all buildings at risk), by the limits of Smith,
/// Davey and Cox (WRL Technical Report 2014/07), which the Australian Disaster Resilience Guideline 7-3
/// adopts. Each limit stands alone, so the greatest class of a flood follows from the three maxima.
inline int hazard_class(double depth, double speed, double depth_times_speed) {
  struct Limits {
    double depth_times_speed, depth, speed;
  };
  constexpr std::array<Limits, 5> classes = {
      {{0.3, 0.3, 2}, {0.6, 0.5, 2}, {0.6, 1.2, 2}, {1, 2, 2}, {4, 4, 4}}};
  int found = 1;
  for (const Limits& most : classes)
    found += depth_times_speed > most.depth_times_speed || depth > most.depth || speed > most.speed;
  return found;
}

}  // namespace fluvia::flood
