#pragma once

#include "reservoir/discretise/array_store.hpp"
#include "reservoir/model/case.hpp"
#include "reservoir/physics/pvt.hpp"

namespace fluvia::reservoir {

/// `on_host`, if given, lends the tables that take long to compute.
FluidTables pack_fluids(const Case& model, const Features& features, ArrayStore& store,
                        const FluidTables* on_host = nullptr);

}  // namespace fluvia::reservoir
