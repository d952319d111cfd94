#pragma once

#include <span>

#include "cfd/input/case.hpp"

namespace fluvia::cfd {

/// Fills `eddies` with those in the slab at `elapsed` after the start, as `EddyForcing` takes them. They
/// depend on the time alone, so a resumed run meets the same ones.
void place_eddies(const Turbulence& slab, double elapsed, std::span<double> eddies);

}  // namespace fluvia::cfd
