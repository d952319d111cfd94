#pragma once

#include "device/open_device.hpp"
#include "reservoir/input/case.hpp"

namespace fluvia::reservoir {

/// What a run of the case asks of a device.
device::Demand demand_of(const Case& model);

}  // namespace fluvia::reservoir
