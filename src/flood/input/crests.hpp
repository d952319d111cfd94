#pragma once

#include "flood/input/terrain.hpp"

// A triangle's bed is the mean of its corners, so it loses the top of any levee. These functions give that
// back to the faces, in `TriangleMesh::crests`.

namespace fluvia::flood {

/// Finds the edges whose both ends stand above the beds on both sides.
void find_ridges(Terrain& terrain);

/// The highest of the crests that a mesh took from a DEM.
struct FoundCrests {
  int faces = 0;
  double height = 0;  ///< Above the higher of the two beds.
  int cell = 0;
};

/// Finds the faces where water must rise over the DEM, by more than 0.1 m above both beds, to get from one
/// triangle to the other. `nodes` are the mesh's, in the DEM's coordinates.
FoundCrests find_crests(const formats::Raster& dem, const std::vector<Point>& nodes, Terrain& terrain);

}  // namespace fluvia::flood
