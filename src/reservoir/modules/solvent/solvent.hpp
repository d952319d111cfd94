#pragma once

#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

/// A second gas, which may mix with oil in part or in full.
ModuleReader solvent_reader();

}  // namespace fluvia::reservoir
