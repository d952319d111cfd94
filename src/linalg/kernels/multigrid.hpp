#pragma once

#include "linalg/kernels/slices.hpp"

namespace fluvia::linalg {

/// The factors by which Gauss-Seidel scales each row's residual.
struct InvertDiagonal {
  using Launch = Lanes<float>;
  View<const float> diagonal;
  View<float> inverse;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    lane.store(inverse, inverse_or_zero(lane.load(diagonal)));
  }
};

/// Which entries of a row meet values that are not zero.
enum Terms : int { no_terms = 0, lower_terms = 1, upper_terms = 2 };

template <int terms, class Lane>
FLUVIA_FN auto row_sum(const Lane& lane, const ScalarMatrixView& matrix, View<const float> x) {
  typename Lane::Real sum = 0;
  if constexpr ((terms & lower_terms) != 0) sum += matrix.pattern.lower.times(lane, matrix.off_diagonal, x);
  if constexpr ((terms & upper_terms) != 0) sum += matrix.pattern.upper.times(lane, matrix.off_diagonal, x);
  return sum;
}

/// One stage of a Gauss-Seidel sweep or, with `no_terms`, any relaxation from zero.
template <int terms>
struct Relax {
  using Launch = Lanes<float>;
  ScalarMatrixView matrix;
  View<const float> factors;
  View<const float> right_side;
  View<float> x;
  Stage stage;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& items) const {
    stage.visit(items, [&](const Lane& lane, const auto& inside) {
      lane.store_if(inside, x,
                    lane.load(factors) * (lane.load(right_side) - row_sum<terms>(lane, matrix, x)));
    });
  }
};

/// After a forward Gauss-Seidel sweep from zero, only the upper terms are left in the residual.
struct ResidualAfterSweep {
  using Launch = Lanes<float>;
  ScalarMatrixView matrix;
  View<const float> x;
  View<float> residual;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    lane.store(residual, -row_sum<upper_terms>(lane, matrix, x));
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
