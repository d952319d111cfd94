#pragma once

#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

/// A surfactant that slows gas and sticks to the rock.
ModuleReader foam_reader();

}  // namespace fluvia::reservoir
