#pragma once

#include "linalg/kernels/slices.hpp"

// The incomplete factorisation (E + L) E⁻¹ (E + U) of a block matrix L + D + U, with E such that the
// product has the diagonal D (Pommerell 1992). It is block ILU(0) wherever no three cells all touch each
// other, so on every unfaulted grid. L and U are the matrix's own, so only E is stored.

namespace fluvia::linalg {

struct DiluView {
  Pattern pattern;
  View<const float> off_diagonal;
  View<float> inverse_pivots;  ///< E⁻¹.
  View<float> pressure_shift;  ///< The first column of D - E.
};

struct FactorStage {
  using Launch = Lanes<double, Work::light>;
  BlockMatrixView matrix;
  DiluView dilu;
  Stage stage;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& items) const {
    constexpr int B = Spec::block_size;
    const int rows = matrix.pattern.rows;
    stage.visit(items, [&](const Lane& lane, const auto& inside) {
      auto pivot = load_block<B>(lane, matrix.diagonal);
      Array<typename Lane::Real, B> fill;
      for (int i = 0; i < B; ++i) fill[i] = pivot[i][0];
      matrix.pattern.lower.for_each_slot(lane, [&](const auto& slot) {
        const auto mirror = block_index(slot.load(matrix.mirror), B * B, 0);
        const auto of_earlier = slot.template gather_tile<B * B>(dilu.inverse_pivots);
        const auto of_upper =
            lane.template gather_near<B * B>(slot.present, matrix.off_diagonal, mirror, slice_height);
        decltype(pivot) earlier;
        decltype(pivot) upper;
        FLUVIA_ROLLED_IF(is_large_block<B>)
        for (int e = 0; e < B * B; ++e) {
          earlier[e / B][e % B] = convert<double>(of_earlier[e]);
          upper[e / B][e % B] = convert<double>(of_upper[e]);
        }
        pivot = pivot - multiply(slot.template load_block<B>(matrix.off_diagonal), multiply(earlier, upper));
      });
      for (int i = 0; i < B; ++i) fill[i] -= pivot[i][0];
      store_vector(lane, inside, dilu.pressure_shift, rows, fill);
      store_block(lane, inside, dilu.inverse_pivots, inverse(pivot));
    });
  }
};

/// The forward half of z = z₀ + M⁻¹ (r - A z₀), where z₀ holds `pressure` in its first plane and zeros
/// elsewhere. The product A z₀ is folded into the sweep, through the first columns of U and D - E.
/// `forward` is z₀ plus the plain forward solution; `z` is left ready for `BackwardStage`.
struct ForwardStage {
  using Launch = Lanes<float>;
  DiluView dilu;
  View<const float> residual;
  View<const float> pressure;  ///< Empty for z₀ = 0.
  View<float> forward;
  View<float> z;
  Stage stage;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& items) const {
    constexpr int B = Spec::block_size;
    const int rows = dilu.pattern.rows;
    stage.visit(items, [&](const Lane& lane, const auto& inside) {
      auto sum = load_vector<B>(lane, residual, rows);
      dilu.pattern.lower.for_each_slot(lane, [&](const auto& slot) {
        sum = sum - multiply(slot.template load_block<B>(dilu.off_diagonal),
                             slot.template gather_vector<B>(forward, rows));
      });
      if (pressure.size > 0) {
        for (int i = 0; i < B; ++i) sum[i] -= lane.load(dilu.pressure_shift, i * rows) * lane.load(pressure);
      }
      store_vector(lane, inside, z, rows, sum);
      if (pressure.size > 0) {
        dilu.pattern.upper.for_each_slot(lane, [&](const auto& slot) {
          const auto neighbour = slot.template gather_vector<1>(pressure, rows)[0];
          for (int i = 0; i < B; ++i) sum[i] -= slot.load(dilu.off_diagonal, B * B, i * B) * neighbour;
        });
      }
      store_vector(lane, inside, forward, rows, multiply(load_block<B>(lane, dilu.inverse_pivots), sum));
    });
  }
};

struct BackwardStage {
  using Launch = Lanes<float>;
  DiluView dilu;
  View<float> z;
  Stage stage;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& items) const {
    constexpr int B = Spec::block_size;
    const int rows = dilu.pattern.rows;
    stage.visit(items, [&](const Lane& lane, const auto& inside) {
      auto sum = load_vector<B>(lane, z, rows);
      dilu.pattern.upper.for_each_slot(lane, [&](const auto& slot) {
        sum = sum - multiply(slot.template load_block<B>(dilu.off_diagonal),
                             slot.template gather_vector<B>(z, rows));
      });
      store_vector(lane, inside, z, rows, multiply(load_block<B>(lane, dilu.inverse_pivots), sum));
    });
  }
};

}  // namespace fluvia::linalg
