#pragma once

#include <vector>

#include "reservoir/field/stored_layout.hpp"
#include "reservoir/kernels/well_data.hpp"
#include "reservoir/state/cells.hpp"
#include "reservoir/summary/readings.hpp"

namespace fluvia::reservoir {

/// The temperatures and the heat of the wells' streams, and their exchange with the rock above the reservoir.
class WellHeat {
 public:
  WellHeat(const Case& model, const Cells& cells, const StoredLayout& stored, run::StateSet& state);

  /// A well as it has been solved.
  struct Solved {
    int index;
    const Well& well;
    const WellSetting& setting;
    const WellReport& report;
  };
  /// What one connection brings.
  struct Inflow {
    Amounts rate;
    double temperature;
  };

  /// That with which an injector's stream reaches the reservoir, at the solved rate.
  double arrival_temperature(const Solved& solved) const;
  /// Fills in the temperature and the tallies of heat.
  void describe(const Solved& solved, const std::vector<Inflow>& inflows, WellResult& result) const;
  void end_step(double step, const std::vector<WellResult>& wells);

 private:
  double enthalpy(const Solved& solved, const Amounts& amounts, double temperature) const;
  double heat_capacity(const Solved& solved, const Amounts& amounts, double temperature) const;
  /// That at the far end of the well, for a stream that enters at `temperature`.
  double after_passage(const Solved& solved, double temperature) const;

  const Cells& cells_;
  std::vector<double> initial_temperatures_;  ///< Of the rock, at each well's shallowest cell.
  std::vector<double> flowing_times_;
};

}  // namespace fluvia::reservoir
