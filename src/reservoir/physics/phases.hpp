#pragma once

namespace fluvia::reservoir {

/// Indices of the phases, and of the components that they become at the surface.
enum Phase : int { water, oil, gas };

inline constexpr int phase_count = 3;

/// The quantities that a well or a group can be held to.
enum Control : int {
  water_rate,
  oil_rate,
  gas_rate,
  liquid_rate,
  reservoir_rate,
  bottom_hole_pressure,
  tubing_head_pressure,
  group_share,  ///< Whatever its group allots.
};

inline constexpr int control_count = 8;

}  // namespace fluvia::reservoir
