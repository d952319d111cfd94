#pragma once

#include "flood/input/terrain.hpp"
#include "fluvia/error.hpp"

// The equations need true lengths. These functions bring a terrain into a system that has them.

namespace fluvia::flood {

/// `system` itself if its lengths over `extent` are metres on the ground, to 1%. Or else the same projection
/// in metres, if only its unit is another; or else one that is centred on `extent`.
formats::CoordinateSystem metric_system(const formats::CoordinateSystem& system, const Extent& extent);

/// For coordinates without a system: throws if they must be degrees, and adds a note if they may be.
/// `spacing` is the size of a cell.
void check_not_degrees(const Extent& extent, double spacing, const std::vector<double>& elevations,
                       const Location& where, std::vector<std::string>& notes);

/// Sets the grid, the bed and the margins of a terrain from a DEM in another system than the terrain's. Cells
/// keep their size on the ground, and take the nearest elevation, so that no crest is lowered.
void warp_dem(const formats::Raster& dem, Terrain& terrain);

}  // namespace fluvia::flood
