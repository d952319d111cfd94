#pragma once

#include <vector>

#include "reservoir/field/stored_layout.hpp"
#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// The concentrations that injectors take: given ones, or those that a group has produced in the last step.
class Recycling {
 public:
  Recycling(const Case& model, const StoredLayout& stored, run::StateSet& state);

  double concentration(const Well& well, int solute) const;
  void end_step(const std::vector<GroupResult>& groups);

 private:
  const Case& model_;
  std::vector<double> produced_;  ///< For each group and solute; negative until the group has produced.
};

}  // namespace fluvia::reservoir
