#pragma once

#include "comm/communicator.hpp"
#include "flood/input/terrain.hpp"

namespace fluvia::flood {

/// A rank's part of a mesh. It has entries for the whole mesh, so it lives only during the set-up.
struct TriangleShare {
  /// All ranks call this together.
  TriangleShare(const Terrain& terrain, const comm::Communicator& ranks, int cells_per_tile);

  std::vector<int> owners;  ///< The rank of each cell.
  std::vector<int> places;  ///< Of each cell, or -1.
  std::vector<int> owned;   ///< Active cells, with near ones near in the list. They take the first places.
  std::vector<int> ghosts;  ///< Other ranks' cells beside those. They follow the last tile.
  int tiles;
};

}  // namespace fluvia::flood
