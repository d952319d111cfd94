#pragma once

#include "device/open_device.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// A bound on the stack of any kernel on a GPU, in bytes. A test holds it against what the compiler reports.
std::size_t deepest_stack(int components);

/// What a run of the case asks of a device.
device::Demand demand_of(const Case& model);

/// That of the simplest case with so many active cells.
inline device::Demand least_demand(std::size_t cells) { return {.bytes = 900 * cells, .items = cells}; }

}  // namespace fluvia::reservoir
