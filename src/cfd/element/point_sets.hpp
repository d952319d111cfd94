#pragma once

#include <string>
#include <vector>

#include "cfd/element/topology.hpp"

namespace fluvia::cfd {

/// Points in a reference element. If they are a quadrature rule, they have weights and a degree.
struct PointSet {
  Points points;
  std::vector<double> weights;
  int degree = -1;

  int size() const { return static_cast<int>(points.size()); }
};

/// The names of the families of point sets on an element, as PyFR spells them.
std::vector<std::string> family_names(const Topology& element);

/// The members of a family, by size. None if there is no such family.
std::vector<PointSet> family(const Topology& element, const std::string& name);

/// A product of Gauss rules, collapsed onto the element, that is exact to `degree`.
PointSet exact_rule(const Topology& element, int degree);

}  // namespace fluvia::cfd
