#pragma once

#include "linalg/kernels/slices.hpp"

namespace fluvia::linalg {

/// The factor by which relaxation scales a row's residual: the inverse diagonal for Gauss-Seidel, and
/// otherwise SPAI(0) (Bröker and Grote 2002), the diagonal matrix nearest to the inverse.
struct RelaxationFactors {
  using Launch = Lanes<float>;
  ScalarMatrixView matrix;
  View<float> factors;
  int simultaneous;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto diagonal = lane.load(matrix.diagonal);
    const auto inverse = select(abs(diagonal) > 1e-36F, 1 / diagonal, 0);
    typename Lane::Real norm = 1;
    if (simultaneous) {
      matrix.pattern.for_each_slot(
          lane, [&](const auto& slot) { norm += square(slot.load(matrix.off_diagonal) * inverse); });
    }
    lane.store(factors, inverse / norm);
  }
};

/// Which entries of a row meet values that are not zero.
enum Terms : int { no_terms = 0, lower_terms = 1, upper_terms = 2, diagonal_term = 4, all_terms = 7 };

template <int terms, class Lane>
FLUVIA_FN auto row_sum(const Lane& lane, const ScalarMatrixView& matrix, View<const float> x) {
  typename Lane::Real sum = 0;
  if constexpr ((terms & diagonal_term) != 0) sum = lane.load(matrix.diagonal) * lane.load(x);
  if constexpr ((terms & lower_terms) != 0) sum += matrix.pattern.lower.times(lane, matrix.off_diagonal, x);
  if constexpr ((terms & upper_terms) != 0) sum += matrix.pattern.upper.times(lane, matrix.off_diagonal, x);
  return sum;
}

/// One stage of a relaxation sweep. Without `diagonal_term` it is Gauss-Seidel, with `x` and `result`
/// the same array; with it, all rows relax at once from `x` into another array.
template <int terms>
struct Relax {
  using Launch = Lanes<float>;
  ScalarMatrixView matrix;
  View<const float> factors;
  View<const float> right_side;
  View<const float> x;
  View<float> result;
  Stage stage;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& items) const {
    stage.visit(items, [&](const Lane& lane, const auto& inside) {
      auto value = lane.load(factors) * (lane.load(right_side) - row_sum<terms>(lane, matrix, x));
      if constexpr ((terms & diagonal_term) != 0) value += lane.load(x);
      lane.store_if(inside, result, value);
    });
  }
};

/// The residual. After a forward Gauss-Seidel sweep from zero, only the upper terms are left in it.
template <int terms>
struct Residual {
  using Launch = Lanes<float>;
  ScalarMatrixView matrix;
  View<const float> right_side;
  View<const float> x;
  View<float> residual;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto sum = row_sum<terms>(lane, matrix, x);
    lane.store(residual, terms == all_terms ? lane.load(right_side) - sum : -sum);
  }
};

/// y = M x, or y += M x: restriction and interpolation.
struct Transfer {
  using Launch = Lanes<float>;
  Slices pattern;
  View<const float> weights;
  View<const float> x;
  View<float> y;
  int add;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const auto product = pattern.times(lane, weights, x);
    lane.store(y, add ? lane.load(y) + product : product);
  }
};

/// Inverts the coarsest matrix by Gauss-Jordan elimination, in one team. The result is stored by
/// columns. A pivot that vanishes, as the last one does in a sealed incompressible reservoir, pins its
/// unknown to zero.
struct InvertCoarsest {
  static constexpr int max_rows = 64;
  using Launch = Teams<256>;
  template <class Spec>
  struct Scratch {
    Array<float, max_rows * max_rows> dense;
    Array<float, max_rows> pivot_row;
    Array<float, max_rows> pivot_column;
  };
  ScalarMatrixView matrix;
  View<float> inverse;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& s) const {
    const int n = matrix.pattern.rows;
    team.for_each(n, [&](int i) {
      for (int j = 0; j < n; ++j) s.dense[j * n + i] = i == j ? matrix.diagonal[i] : 0;
      const auto copy = [&](int place, int j) { s.dense[j * n + i] = matrix.off_diagonal[place]; };
      matrix.pattern.lower.for_each_entry(i, copy);
      matrix.pattern.upper.for_each_entry(i, copy);
    });
    for (int k = 0; k < n; ++k) {
      team.for_each(n, [&](int i) {
        const float pivot = s.dense[k * n + k];
        const float scale = abs(pivot) > 1e-6F * abs(matrix.diagonal[k]) + 1e-36F ? 1 / pivot : 0;
        s.pivot_row[i] = i == k ? scale : s.dense[i * n + k] * scale;
        s.pivot_column[i] = i == k ? -1 : s.dense[k * n + i];
      });
      team.template for_each_lane<float>(n, n, [&](int j, const auto& lane) {
        const auto kept = select(lane.index() == k || j == k, 0, lane.load(s.dense, j * n));
        lane.store(s.dense, kept - lane.load(s.pivot_column) * s.pivot_row[j], j * n);
      });
    }
    team.for_each(n * n, [&](int e) { inverse[e] = s.dense[e]; });
  }
};

struct SolveCoarsest {
  using Launch = Lanes<float>;
  View<const float> inverse;
  View<const float> right_side;
  View<float> x;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    typename Lane::Real sum = 0;
    for (int j = 0; j < x.size; ++j) sum += lane.load(inverse, j * x.size) * right_side[j];
    lane.store(x, sum);
  }
};

}  // namespace fluvia::linalg
