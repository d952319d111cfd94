#pragma once

#include "reservoir/model/properties.hpp"

namespace fluvia::reservoir {

/// The dimensionless pressure at the inner edge of an infinite radial aquifer that gives water at a
/// constant rate (van Everdingen and Hurst, 1949), along dimensionless time.
Curve infinite_aquifer_influence();

}  // namespace fluvia::reservoir
