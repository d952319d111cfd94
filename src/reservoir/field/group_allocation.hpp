#pragma once

#include <optional>
#include <vector>

#include "reservoir/field/guide_rates.hpp"

namespace fluvia::reservoir {

/// What a well offers to its groups.
struct Offer {
  Rates rates{};                   ///< Under its own limits; then as its groups cut them.
  Rates potential{};               ///< Under its pressure limits alone.
  Rates voidage{};                 ///< The weights of its reservoir rate.
  std::optional<Control> cut_for;  ///< The kind of rate for which a group has cut it.
};

bool has_group_targets(const FieldState& field);

/// Cuts wells until every group meets its targets, from the leaves of the tree to the field. Each cut shares
/// the target in proportion to guide rates, and what one member cannot deliver goes to the others.
/// Returns, for each group, the production target that holds it back.
std::vector<std::optional<Control>> allocate(const FieldState& field, const GuideRates& guides,
                                             std::vector<Offer>& offers);

}  // namespace fluvia::reservoir
