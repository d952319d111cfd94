#pragma once

#include "device/open_device.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// A bound on the stack of any kernel on a GPU, in bytes. A test holds it against what the compiler reports.
std::size_t deepest_stack(int components);

/// What a run of the case asks of a device.
device::Demand demand_of(const Case& model);

}  // namespace fluvia::reservoir
