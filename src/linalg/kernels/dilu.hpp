#pragma once

#include "linalg/kernels/slices.hpp"

// The incomplete factorisation (E + L) (I + G) of a block matrix L + D + U, with G = E⁻¹ U and E such
// that the product has the diagonal D (Pommerell 1992). It is block ILU(0) wherever no three cells all
// touch each other, so on every unfaulted grid.

namespace fluvia::linalg {

struct DiluView {
  Pattern pattern;
  View<float> inverse_pivots;  ///< E⁻¹.
  View<float> factors;         ///< L in the lower slots, G in the upper ones.
  View<float> pressure_shift;  ///< The first column of E⁻¹ D - I.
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
      const auto keep = [&](const auto& slot, const auto& block) {
        for (int e = 0; e < B * B; ++e)
          slot.store_if(inside, dilu.factors, convert<float>(block[e / B][e % B]), B * B, e);
      };
      const auto diagonal = load_block<B>(lane, matrix.diagonal, rows);
      auto pivot = diagonal;
      matrix.pattern.lower.for_each_slot(lane, [&](const auto& slot) {
        const auto lower = slot.template load_block<B>(matrix.off_diagonal);
        const auto mirror = block_index(slot.load(matrix.mirror), B * B, 0);
        decltype(pivot) upper;
        for (int e = 0; e < B * B; ++e) {
          upper[e / B][e % B] =
              convert<double>(lane.gather_if(slot.present, dilu.factors, mirror + e * slice_height));
        }
        pivot = pivot - multiply(lower, upper);
        keep(slot, lower);
      });
      const auto inverse_pivot = inverse(pivot);
      store_block(lane, inside, dilu.inverse_pivots, rows, inverse_pivot);
      Array<typename Lane::Real, B> fill;
      for (int i = 0; i < B; ++i) fill[i] = diagonal[i][0] - pivot[i][0];
      store_vector(lane, inside, dilu.pressure_shift, rows, multiply(inverse_pivot, fill));
      matrix.pattern.upper.for_each_slot(lane, [&](const auto& slot) {
        keep(slot, multiply(inverse_pivot, slot.template load_block<B>(matrix.off_diagonal)));
      });
    });
  }
};

/// The forward half of z = z₀ + M⁻¹ (r - A z₀), where z₀ holds `pressure` in its first plane and zeros
/// elsewhere. The product A z₀ is folded into the sweep, through the first columns of G and E⁻¹ D.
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
        sum = sum - multiply(slot.template load_block<B>(dilu.factors),
                             slot.template gather_vector<B>(forward, rows));
      });
      auto value = multiply(load_block<B>(lane, dilu.inverse_pivots, rows), sum);
      if (pressure.size > 0) {
        for (int i = 0; i < B; ++i)
          value[i] -= lane.load(dilu.pressure_shift, i * rows) * lane.load(pressure);
      }
      store_vector(lane, inside, z, rows, value);
      if (pressure.size > 0) {
        dilu.pattern.upper.for_each_slot(lane, [&](const auto& slot) {
          const auto neighbour = slot.gather(pressure);
          for (int i = 0; i < B; ++i) value[i] -= slot.load(dilu.factors, B * B, i * B) * neighbour;
        });
      }
      store_vector(lane, inside, forward, rows, value);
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
      auto value = load_vector<B>(lane, z, rows);
      dilu.pattern.upper.for_each_slot(lane, [&](const auto& slot) {
        value = value -
                multiply(slot.template load_block<B>(dilu.factors), slot.template gather_vector<B>(z, rows));
      });
      store_vector(lane, inside, z, rows, value);
    });
  }
};

}  // namespace fluvia::linalg
