#pragma once

#include <utility>
#include <vector>

namespace fluvia::linalg {

/// The edges of a cube of `side` points each way.
inline std::vector<std::pair<int, int>> lattice_edges(int side) {
  std::vector<std::pair<int, int>> edges;
  for (int i = 0; i < side * side * side; ++i) {
    for (const int stride : {1, side, side * side}) {
      if (i / stride % side + 1 < side) edges.emplace_back(i, i + stride);
    }
  }
  return edges;
}

}  // namespace fluvia::linalg
