#pragma once

#include <functional>
#include <string>
#include <vector>

#include "reservoir/field/timeline.hpp"

namespace fluvia::reservoir {

/// Applies all commands of a schedule before the run. That finds their errors early, and gives the names of
/// the wells and groups and the case's `Capacity`. Commands that follow the last report time are checked and
/// dropped. `visit` gets each state that holds in a report step. Returns notes for the user.
std::vector<std::string> rehearse(Case& model, const SiteLookup& sites,
                                  const std::function<void(const FieldState&)>& visit = {});

/// What `state` needs beyond the case's capacity, in words; empty if it fits.
std::string lack_of_capacity(const Case& model, const FieldState& state);

}  // namespace fluvia::reservoir
