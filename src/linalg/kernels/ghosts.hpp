#pragma once

#include "linalg/kernels/slices.hpp"

namespace fluvia::linalg {

/// Sets the ghost rows of a block vector to zero, but for a first plane if one is given.
template <class T>
struct ResetGhosts {
  using Launch = Items<>;
  View<T> planes;
  View<const float> first_plane;
  int first_ghost;
  int rows;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const int row = first_ghost + item;
    planes[row] = first_plane.size > 0 ? first_plane[row] : 0;
    for (int i = 1; i < Spec::block_size; ++i) planes[i * rows + row] = 0;
  }
};

/// Completes y = A z in the rows that touch ghosts, once the ghosts of z have arrived.
struct AddGhostProduct {
  using Launch = Items<>;
  BlockMatrixView matrix;
  View<const int> rim;
  View<const float> z;
  View<double> y;
  int first_ghost;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    constexpr int B = Spec::block_size;
    const int rows = matrix.pattern.rows;
    const int row = rim[item];
    matrix.pattern.upper.for_each_entry(row, [&](int place, int column) {
      if (column < first_ghost) return;
      for (int i = 0; i < B; ++i) {
        double sum = 0;
        for (int j = 0; j < B; ++j)
          sum += double{matrix.off_diagonal[block_index(place, B * B, i * B + j)]} * z[j * rows + column];
        y[i * rows + row] += sum;
      }
    });
  }
};

}  // namespace fluvia::linalg
