#pragma once

#include <array>
#include <vector>

#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

/// The part of a path that lies in one cell.
struct Passage {
  int cell = 0;                     ///< Cartesian.
  std::array<double, 3> lengths{};  ///< Projected on the cell's axes.
};

/// The cells that a line through these points passes, active or not, in the order in which it enters them.
std::vector<Passage> trace_path(const Mesh& mesh, const std::vector<Point>& path);

}  // namespace fluvia::reservoir
