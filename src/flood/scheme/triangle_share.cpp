#include "flood/scheme/triangle_share.hpp"

#include <algorithm>

#include "comm/partition.hpp"

namespace fluvia::flood {
namespace {

/// Halves the cells across their longer extent again and again, between whole tiles while there are several.
void sort_for_locality(std::span<int> cells, const std::vector<Point>& centres, std::size_t cells_per_tile) {
  if (cells.size() <= 2) return;
  Extent extent;
  for (const int cell : cells) extent.include(centres[cell]);
  const Point size = extent.high - extent.low;
  const auto axis = size.x >= size.y ? &Point::x : &Point::y;
  const std::size_t unit = cells.size() > cells_per_tile ? cells_per_tile : 1;
  const std::size_t half = (cells.size() + unit - 1) / unit / 2 * unit;
  std::ranges::nth_element(cells, cells.begin() + half, {},
                           [&](int cell) { return std::pair(centres[cell].*axis, cell); });
  sort_for_locality(cells.first(half), centres, cells_per_tile);
  sort_for_locality(cells.subspan(half), centres, cells_per_tile);
}

comm::Network network_of(const Terrain& terrain) {
  comm::Network network{terrain.cells()};
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    network.work.push_back(terrain.active(cell) ? 1 : 0);
    for (const int other : terrain.mesh.neighbours[cell]) {
      if (other > cell) network.links.push_back({cell, other});
    }
  }
  return network;
}

}  // namespace

TriangleShare::TriangleShare(const Terrain& terrain, const comm::Communicator& ranks, int cells_per_tile)
    : owners(comm::partition(ranks, terrain.cells(), [&] { return network_of(terrain); })),
      places(terrain.cells(), -1) {
  std::vector<Point> centres;
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    centres.push_back(terrain.centre(cell));
    if (terrain.active(cell) && owners[cell] == ranks.rank()) owned.push_back(cell);
  }
  sort_for_locality(owned, centres, cells_per_tile);
  tiles = static_cast<int>((std::ssize(owned) + cells_per_tile - 1) / cells_per_tile);
  for (int place = 0; place < std::ssize(owned); ++place) places[owned[place]] = place;
  for (const int cell : owned) {
    for (const int other : terrain.mesh.neighbours[cell]) {
      if (other < 0 || !terrain.active(other) || places[other] >= 0) continue;
      places[other] = tiles * cells_per_tile + static_cast<int>(ghosts.size());
      ghosts.push_back(other);
    }
  }
}

}  // namespace fluvia::flood
