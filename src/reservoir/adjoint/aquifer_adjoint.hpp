#pragma once

#include "reservoir/adjoint/inputs.hpp"
#include "reservoir/adjoint/observer.hpp"

namespace fluvia::reservoir {

/// The analytic aquifers' part of the backward sweep. Each remembers its total influx.
class AquiferAdjoint {
 public:
  /// It adds the bars of the aquifers' numbers to `bars`.
  AquiferAdjoint(const Case& model, const Cells& cells, Aquifers& aquifers, Inputs& bars);

  /// What the totals and the reported rates of a step give the cells' pressures. `earlier` are the results
  /// of the step before; none for the first.
  void add_probes(const StepRecord& step, const std::vector<AquiferResult>& earlier,
                  const std::vector<AquiferResult>& reported, std::vector<Probe>& probes);
  /// Through the same step's equations, which must be linearised.
  void pull_back_step(const std::vector<double>& multipliers);
  /// What the aquifers have taken from the cells at the start, where those must stand.
  void add_initial_probes(std::vector<Probe>& probes);

 private:
  /// Of one aquifer, in the present step.
  struct Step {
    double total_before = 0;
    Aquifers::Supply supply{};
    double rate_bar = 0;  ///< Without what the rate gives the equations.
  };
  struct DriveBars {
    double conductance = 0;
    double pressure = 0;
    double gradient = 0;
  };
  void pull_back_drive(int number, const DriveBars& drive);
  double& bar_of(AquiferNumber number, int aquifer) { return bars_.at({Input::aquifer, number})[aquifer]; }

  const Case& model_;
  const Cells& cells_;
  Aquifers& aquifers_;
  Inputs& bars_;
  double time_ = 0;
  double length_ = 0;
  std::vector<Step> steps_;
  std::vector<double> total_bars_;
  std::vector<double> content_bars_;  ///< For each of this rank's contacts, and each component.
};

}  // namespace fluvia::reservoir
