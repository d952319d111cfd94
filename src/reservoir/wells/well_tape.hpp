#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "reservoir/field/guide_rates.hpp"
#include "reservoir/wells/surface.hpp"
#include "reservoir/wells/well_frame.hpp"

namespace fluvia::reservoir {

/// A computation of the wells that has shaped a time step.
struct WellEvent {
  enum Kind {
    heads,       ///< From the solution before.
    solution,    ///< Under all limits.
    balance,     ///< The last trial of the network, under the wells' own limits.
    potentials,  ///< A trial under the pressure limits.
    capacities,  ///< A trial under the wells' own limits.
  };
  Kind kind = solution;
  unsigned limits = 0;  ///< A bit for each `Control` that held.
  WellFrame frame;
  std::vector<WellReport> reports;
  std::shared_ptr<const Surface> surface;  ///< Null without a network.
};

/// What the wells have done in one time step, for the adjoint to repeat. Whatever has opened or closed a
/// well is thus held as it was.
struct WellTape {
  double time = 0;               ///< At the start.
  std::vector<WellEvent> start;  ///< In order, with the cells as the step begins.
  WellEvent end;
  std::vector<WellStatus> statuses;
  std::vector<double> highest_water_cuts;  ///< Before the step.

  // These are empty without group targets.
  std::shared_ptr<const GuideRates> guides;  ///< Before they took the potentials.
  std::vector<Rates> potentials;
  std::optional<WellEvent> capacities;
  std::vector<std::optional<Control>> share_kinds;  ///< For each well, the rate in which its group cuts it.
};

}  // namespace fluvia::reservoir
