#include "reservoir/deck/influence.hpp"

#include <cmath>
#include <numbers>

namespace fluvia::reservoir {

Curve infinite_aquifer_influence() {
  // Stehfest's (1970) weights of order 8 invert the transform K0(√s) / (s^1.5 K1(√s)).
  constexpr std::array weights{-1.0 / 3,     145.0 / 3, -906.0,       16394.0 / 3,
                               -43130.0 / 3, 18730.0,   -35840.0 / 3, 8960.0 / 3};
  Curve curve;
  for (int point = -20; point <= 90; ++point) {
    const double time = std::pow(10, point / 10.0);
    const double step = std::numbers::ln2 / time;
    double pressure = 0;
    for (std::size_t term = 0; term < weights.size(); ++term) {
      const double root = std::sqrt(step * static_cast<double>(term + 1));
      pressure += step * weights[term] * std::cyl_bessel_k(0, root) /
                  (root * root * root * std::cyl_bessel_k(1, root));
    }
    curve.x.push_back(time);
    curve.y.push_back(pressure);
  }
  return curve;
}

}  // namespace fluvia::reservoir
