#pragma once

#include <memory>
#include <span>
#include <vector>

#include "reservoir/simulation/field_control.hpp"

namespace fluvia::reservoir {

/// The field from one batch of commands to the next. One begins with each report step, and one with each
/// batch that the run has given itself.
struct Period {
  int report_step;
  std::shared_ptr<const FieldState> field;
};

std::vector<Period> periods_of(const Case& model, std::span<const OwnCommands> own_commands);

/// The number of the period that holds in a time step which starts at `time`.
int period_at(int report_step, double time, std::span<const OwnCommands> own_commands);

}  // namespace fluvia::reservoir
