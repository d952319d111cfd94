#pragma once

#include "linalg/kernels/pressure.hpp"

// The transpose of CPR takes its stages in the opposite order: the factorisation first, then the pressure
// (Han, Wallis, Sarma and others 2013).

namespace fluvia::linalg {

/// Transposes a block matrix in place. Of two mirrored blocks, the row of the upper one moves both.
struct Transpose {
  using Launch = Lanes<double, Work::light>;
  BlockMatrixView matrix;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    const auto diagonal = load_block<B>(lane, matrix.diagonal);
    for (int e = 0; e < B * B; ++e) Tile(lane, B * B).store(matrix.diagonal, diagonal[e % B][e / B], e);
    matrix.pattern.upper.for_each_slot(lane, [&](const auto& slot) {
      const auto mirror = block_index(slot.load(matrix.mirror), B * B, 0);
      for (int e = 0; e < B * B; ++e) {
        const auto across = mirror + (e % B * B + e / B) * slice_height;
        const auto own = slot.load(matrix.off_diagonal, B * B, e);
        slot.store_if(slot.present, matrix.off_diagonal,
                      lane.gather_if(slot.present, matrix.off_diagonal, across), B * B, e);
        lane.scatter_if(slot.present, matrix.off_diagonal, across, own);
      }
    });
  }
};

/// The transpose of the pressure matrix, from the transposed block matrix. Its diagonal stays as it is.
struct TransposePressureMatrix {
  using Launch = Lanes<double>;
  BlockMatrixView matrix;
  View<const float> weights;
  ScalarMatrixView pressure;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    fill_pressure_row(lane, matrix.pattern, pressure, [&](const auto& slot) {
      return dot(first_row<B>(slot, matrix), slot.template gather_vector<B>(weights, matrix.pattern.rows));
    });
  }

  template <int B, class Slot>
  FLUVIA_FN static auto first_row(const Slot& slot, const BlockMatrixView& blocks) {
    Array<decltype(convert<double>(slot.load(blocks.off_diagonal))), B> row;
    for (int j = 0; j < B; ++j) row[j] = convert<double>(slot.load(blocks.off_diagonal, B * B, j));
    return row;
  }
};

/// The first plane of `residual` - A z.
struct FormFirstResidual {
  using Launch = Lanes<double>;
  BlockMatrixView matrix;
  View<const float> residual;
  View<const float> z;
  View<float> result;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    constexpr int B = Spec::block_size;
    const int rows = matrix.pattern.rows;
    auto sum = convert<double>(lane.load(residual)) -
               dot(load_block<B>(lane, matrix.diagonal)[0], load_vector<B>(lane, z, rows));
    matrix.pattern.for_each_slot(lane, [&](const auto& slot) {
      sum -=
          dot(TransposePressureMatrix::first_row<B>(slot, matrix), slot.template gather_vector<B>(z, rows));
    });
    lane.store(result, convert<float>(sum));
  }
};

/// z += `weights` times `pressure`.
struct SpreadPressure {
  using Launch = Lanes<float>;
  View<const float> pressure;
  View<const float> weights;
  View<float> z;
  int rows;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    for (int i = 0; i < Spec::block_size; ++i)
      lane.store(z, lane.load(z, i * rows) + lane.load(weights, i * rows) * lane.load(pressure), i * rows);
  }
};

}  // namespace fluvia::linalg
