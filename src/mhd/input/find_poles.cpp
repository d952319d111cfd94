#include <algorithm>
#include <numbers>

#include "mhd/input/sections.hpp"

namespace fluvia::mhd {

void find_poles(Case& model) {
  const std::vector<Expr>& terms = model.spacetime.terms;
  expr::Evaluator diagonal(
      {terms[4 + symmetric(0, 0)], terms[4 + symmetric(1, 1)], terms[4 + symmetric(2, 2)]}, model.position);
  for (int axis = 0; axis < 3; ++axis) {
    Axis& along = model.axes[axis];
    if (std::ranges::count(along.ends, Boundary::axis) == 0) continue;
    // The length of a unit of each coordinate, at that distance from the pole.
    const auto lengths = [&](double distance) {
      std::array<double, 3> x{};
      for (int k = 0; k < 3; ++k) x[k] = model.axes[k].at(0.5 * model.axes[k].cells);
      x[axis] = along.ends[0] == Boundary::axis ? along.low + distance : along.high - distance;
      std::vector<double> found = diagonal(x);
      for (double& length : found) length = std::sqrt(length);
      return found;
    };
    const double distance = 1e-5 * (along.high - along.low);
    const std::vector<double> near = lengths(distance);
    const std::vector<double> far = lengths(10 * distance);
    const auto vanishes = [&](int k) { return near[k] < 0.2 * far[k]; };
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    // Both vanish at the centre of a sphere.
    if (vanishes(next) == vanishes(last)) continue;
    along.azimuth = vanishes(next) ? next : last;

    const Axis& around = model.axes[along.azimuth];
    const double turn = (around.high - around.low) * near[along.azimuth] / (distance * near[axis]);
    if (!around.active() || !around.periodic() || std::abs(turn / (2 * std::numbers::pi) - 1) > 1e-3)
      continue;
    along.crosses = around.cells % 2 == 0 && !around.stretch;
    if (along.crosses) continue;
    model.notes.emplace_back(
        "the polar axis is a mirror; flow can cross it only if the azimuth has an even number of equal "
        "cells");
  }
}

}  // namespace fluvia::mhd
