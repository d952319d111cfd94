#pragma once

#include <vector>

#include "linalg/amg/host_matrix.hpp"

namespace fluvia::linalg {

/// The entries on which each row depends strongly: those that are negative and at least `threshold`
/// times the largest such. A row that its diagonal dominates has none, since smoothing solves it.
HostMatrix strong_entries(const Workers& workers, const HostMatrix& matrix, float threshold);

struct Splitting {
  std::vector<int> coarse_index;  ///< -1 for a fine point.
  int coarse_count = 0;
};

/// The first pass of Ruge and Stüben (1987), which is HMIS (De Sterck, Yang and Heys 2006) on one process.
/// The `given` points are coarse in any case. Points take their turns, and coarse ones their numbers, in
/// `order`, or else as they are numbered: a front that jumps about makes a worse grid.
Splitting choose_coarse_points(const Workers& workers, const HostMatrix& strong, std::span<const int> given,
                               std::span<const int> order);

}  // namespace fluvia::linalg
