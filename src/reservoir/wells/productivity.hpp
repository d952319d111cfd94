#pragma once

#include <vector>

#include "reservoir/state/cells.hpp"

namespace fluvia::reservoir {

/// The surface rate of a well's own phase for each pascal of drawdown in these connections, as the cells are
/// now. All ranks call this together.
double productivity_index(const Cells& cells, const Well& well, const std::vector<const Connection*>& open);

}  // namespace fluvia::reservoir
