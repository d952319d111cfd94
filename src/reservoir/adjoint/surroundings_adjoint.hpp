#pragma once

#include "reservoir/adjoint/observer.hpp"

namespace fluvia::reservoir {

/// The part of the backward sweep for the rock above and below the grid. Each contact remembers the two
/// numbers of a `RockProfile`, in which all is linear.
class SurroundingsAdjoint {
 public:
  SurroundingsAdjoint(const Case& model, const Cells& cells);

  /// What the profiles after a step give the cells' temperatures.
  void add_probes(const StepRecord& step, std::vector<Probe>& probes) const;
  /// Through the same step's equations, to the profiles before it.
  void pull_back_step(const StepRecord& step, const std::vector<double>& multipliers);

 private:
  struct Contact {
    const SurroundingRock* rock;
    int cell;
    double area;
    double rise_bar = 0;
    double integral_bar = 0;
  };
  double integral(const Contact& contact, const StepRecord& step, double rise, double last_rise,
                  double last_integral) const;

  const Case& model_;
  const Cells& cells_;
  std::vector<Contact> contacts_;  ///< This rank's.
};

}  // namespace fluvia::reservoir
