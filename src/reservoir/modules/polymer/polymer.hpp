#pragma once

#include "reservoir/deck/module_reader.hpp"

namespace fluvia::reservoir {

/// A polymer that thickens water, sticks to the rock and thins under shear.
ModuleReader polymer_reader();
/// POLYMW: the molecular weight, which the walls of injectors lower as they clog.
ModuleReader polymer_weight_reader();

}  // namespace fluvia::reservoir
