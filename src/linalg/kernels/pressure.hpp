#pragma once

#include "linalg/kernels/slices.hpp"

// The pressure system of CPR: each block row's equations are summed with that row's weights, and the
// first unknown of each block is kept.

namespace fluvia::linalg {

/// Stores `entry(slot)` for each slot of a block row. A row of the pressure matrix starts with those entries;
/// the border's come after them.
template <class Lane, class Entry>
FLUVIA_FN void fill_pressure_row(const Lane& lane, const Pattern& blocks, const ScalarMatrixView& pressure,
                                 Entry&& entry) {
  const auto fill = [&](const Slices& from, const Slices& to) {
    const int slice = lane.first() / slice_height;
    const int shift = to.starts[slice] - from.starts[slice];
    from.for_each_slot(lane, [&](auto slot) {
      const auto value = convert<float>(entry(slot));
      slot.index += shift;
      slot.store_if(slot.present, pressure.off_diagonal, value);
    });
  };
  fill(blocks.lower, pressure.pattern.lower);
  fill(blocks.upper, pressure.pattern.upper);
}

struct FormPressureMatrix {
  using Launch = Lanes<double>;
  BlockMatrixView matrix;
  View<const float> weights;
  ScalarMatrixView pressure;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    const int rows = matrix.pattern.rows;
    const auto weight = load_vector<B>(lane, weights, rows);
    typename Lane::Real sum = 0;
    for (int i = 0; i < B; ++i) sum += weight[i] * Tile(lane, B * B).load(matrix.diagonal, i * B);
    lane.store(pressure.diagonal, convert<float>(sum));

    fill_pressure_row(lane, matrix.pattern, pressure, [&](const auto& slot) {
      sum = 0;
      for (int i = 0; i < B; ++i)
        sum += weight[i] * convert<double>(slot.load(matrix.off_diagonal, B * B, i * B));
      return sum;
    });
  }
};

struct FormPressureResidual {
  using Launch = Lanes<float>;
  View<const float> residual;
  View<const float> weights;
  View<float> result;
  int rows;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    lane.store(result, dot(load_vector<B>(lane, weights, rows), load_vector<B>(lane, residual, rows)));
  }
};

/// Where the border's entries lie in the pressure matrix.
struct BorderPlaces {
  View<const int> in_cell_row;  ///< For each link.
  View<const int> in_own_row;
};

}  // namespace fluvia::linalg
