#pragma once

#include <string_view>
#include <vector>

#include "cfd/element/topology.hpp"

namespace fluvia::cfd {

/// A point, which stands for all its images under the element's symmetries, and the weight of each.
struct Orbit {
  Point point;
  double weight;
};

struct PointTable {
  ElementShape shape;
  std::string_view family;
  int degree;  ///< -1 for points that are no quadrature rule.
  std::vector<Orbit> orbits;
};

/// The published point sets that have no formula.
const std::vector<PointTable>& point_tables();

}  // namespace fluvia::cfd
