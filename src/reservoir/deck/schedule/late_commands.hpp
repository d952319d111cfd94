#pragma once

#include <string>
#include <vector>

#include "reservoir/deck/source.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/model/commands.hpp"

namespace fluvia::reservoir {

/// The commands of keywords that come while a case runs. Throws InputError if one gives no commands, or has
/// an item that is neither supported nor waived by `allow`.
std::vector<DatedCommand> read_late_commands(std::vector<Keyword> keywords, const Case& model,
                                             const std::vector<std::string>& allow);

/// Throws InputError if a limit would have no effect on the well that it names, as an oil rate on a water
/// injector.
void require_fitting_limits(std::span<const DatedCommand> commands, const Case& model,
                            const FieldState& field);

}  // namespace fluvia::reservoir
