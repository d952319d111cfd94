#pragma once

#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

/// Salt that changes the density and the viscosity of water.
ModuleReader brine_reader();

}  // namespace fluvia::reservoir
