#pragma once

#include <array>

#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

/// The side of a cell between two pillars: the depths of its upper and lower edges on each.
struct Side {
  std::array<double, 2> top;
  std::array<double, 2> bottom;
};

/// The vector area that two sides share between the pillars at columns `pillars`; zero if none.
Point shared_area(const Mesh& mesh, const std::array<std::array<int, 2>, 2>& pillars, const Side& a,
                  const Side& b);

}  // namespace fluvia::reservoir
