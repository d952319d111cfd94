#pragma once

#include "reservoir/input/properties.hpp"
#include "reservoir/physics/pvt.hpp"
#include "reservoir/scheme/array_store.hpp"

namespace fluvia::reservoir {

FluidTables pack_fluids(const std::vector<PvtRegion>& regions, const Features& features, ArrayStore& store);

}  // namespace fluvia::reservoir
