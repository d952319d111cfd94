#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/model/case.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

/// What a program that steps a run asks of a well.
struct WellChange {
  std::string name;
  std::map<Control, double> limits;  ///< In the deck's units; `unlimited` lifts one.
  std::optional<WellStatus> status;
};

/// The commands that make the change in `field`, as WELTARG and WELOPEN would. Throws InputError if it does
/// not fit the well.
std::vector<DatedCommand> commands_for(const WellChange& change, const Case& model, const FieldState& field);

}  // namespace fluvia::reservoir
