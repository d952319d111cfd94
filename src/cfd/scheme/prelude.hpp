#pragma once

#include "cfd/scheme/solver.hpp"

namespace fluvia::cfd {

/// Lets the flow settle at each order of the case's `Prelude` in turn, and gives `solver` the result as its
/// initial state. `say` gets a line on each order.
void settle_at_lower_orders(Solver& solver, const std::function<void(const std::string&)>& say);

}  // namespace fluvia::cfd
