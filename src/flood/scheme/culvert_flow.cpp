#include "flood/scheme/culvert_flow.hpp"

#include <algorithm>

namespace fluvia::flood {
namespace {

struct WetBarrel {
  double area;
  double perimeter;
};

WetBarrel wet_barrel(const Barrel& barrel, double depth) {
  const double share = std::clamp(depth / barrel.height, 1e-9, 1.0);
  if (barrel.inlet.circular) {
    const double cosine = 1 - 2 * share;
    const double half_angle = std::acos(cosine);
    return {square(barrel.width) / 4 * (half_angle - cosine * std::sqrt(1 - square(cosine))),
            barrel.width * half_angle};
  }
  const double roof =
      std::max(10 * share - 9, 0.0);  // It is wetted over the last tenth, so that nothing jumps.
  return {barrel.width * barrel.height * share, (1 + roof) * barrel.width + 2 * barrel.height * share};
}

/// In a pipe it is Hager's approximation, which is within a few percent from 0.2 to 0.9 of the diameter.
double critical_depth(const Barrel& barrel, double discharge, double gravity) {
  const double depth = barrel.inlet.circular ? std::sqrt(discharge / std::sqrt(gravity * barrel.width))
                                             : std::cbrt(square(discharge / barrel.width) / gravity);
  return std::min(depth, barrel.height);
}

}  // namespace

double flow_area(const Barrel& barrel) {
  return barrel.width * barrel.height * (barrel.inlet.circular ? M_PI / 4 : 1);
}

double inlet_control_level(const Barrel& barrel, double discharge, double gravity) {
  constexpr double to_feet = 1.811;  // The constants are for feet and seconds.
  constexpr double last_unsubmerged = 3.5;
  constexpr double first_submerged = 4;
  const CulvertInlet& inlet = barrel.inlet;
  const double scale = flow_area(barrel) * std::sqrt(barrel.height) / to_feet;
  const double tilt = inlet.slope_factor * (barrel.inverts[0] - barrel.inverts[1]) / barrel.length;
  const auto unsubmerged = [&](double intensity) {
    const double depth = critical_depth(barrel, intensity * scale, gravity);
    const double energy = depth + square(intensity * scale / wet_barrel(barrel, depth).area) / (2 * gravity);
    // The tilt fades with the flow, or a trickle would need a head, or less than none.
    return energy / barrel.height + inlet.k * std::pow(intensity, inlet.m) + tilt * std::min(intensity, 1.0);
  };
  const auto submerged = [&](double intensity) { return inlet.c * square(intensity) + inlet.y + tilt; };
  const double intensity = discharge / scale;
  double ratio = 0;
  if (intensity <= last_unsubmerged) {
    ratio = unsubmerged(intensity);
  } else if (intensity >= first_submerged) {
    ratio = submerged(intensity);
  } else {
    ratio = std::lerp(unsubmerged(last_unsubmerged), submerged(first_submerged),
                      (intensity - last_unsubmerged) / (first_submerged - last_unsubmerged));
  }
  return barrel.inverts[0] + ratio * barrel.height;
}

double outlet_control_level(const Barrel& barrel, double discharge, double headwater, double tailwater,
                            double gravity) {
  const double height = barrel.height;
  const double at_inlet = headwater - barrel.inverts[0];
  // The manual's formula for a full barrel holds from a headwater of 1.2 D, and roughly from 0.75 D.
  const double fullness = std::clamp((at_inlet / height - 0.75) / 0.45, 0.0, 1.0);
  const double critical = critical_depth(barrel, discharge, gravity);
  const double at_outlet = std::clamp(tailwater - barrel.inverts[1], critical, height);
  const double exit_level =
      std::max(tailwater, barrel.inverts[1] + std::lerp(critical, (critical + height) / 2, fullness));
  const WetBarrel exit = wet_barrel(barrel, std::lerp(at_outlet, height, fullness));
  const WetBarrel mean =
      wet_barrel(barrel, std::lerp((std::min(at_inlet, height) + at_outlet) / 2, height, fullness));
  const double radius = mean.area / mean.perimeter;
  const double friction = 2 * gravity * square(barrel.manning) * barrel.length / (radius * std::cbrt(radius));
  const double losses = 1 / square(exit.area) + (barrel.inlet.entrance_loss + friction) / square(mean.area);
  return exit_level + losses * square(discharge) / (2 * gravity);
}

double culvert_discharge(const Barrel& barrel, const CulvertState& state, double gravity) {
  const double head = state.headwater - barrel.inverts[0];
  if (head <= 0) return 0;
  const auto passes = [&](double discharge) {
    const double speeding_up = state.inertia * (discharge - state.discharge);
    return inlet_control_level(barrel, discharge, gravity) <= state.headwater &&
           outlet_control_level(barrel, discharge, state.headwater, state.tailwater, gravity) + speeding_up <=
               state.headwater;
  };
  double low = 0;
  double high = 2 * wet_barrel(barrel, head).area * std::sqrt(2 * gravity * head);
  for (int halving = 0; halving < 24; ++halving) {
    const double middle = (low + high) / 2;
    (passes(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace fluvia::flood
