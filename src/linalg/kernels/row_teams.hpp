#pragma once

#include "linalg/kernels/slices.hpp"

// The multigrid's sums over rows on a GPU. Coarse levels have a few rows of hundreds of entries among many of
// tens, and a launch lasts as long as its longest row. So up to 32 threads share a row, as in CSR-Adaptive
// (Greathouse and Daga 2014). Neighbouring threads take neighbouring rows, and so read a slot together.

namespace fluvia::linalg {

/// The rows of one team.
struct RowTeam {
  static constexpr int members = 256;
  static constexpr int most_sharers = 32;

  int first_row;
  int sharers;  ///< Of each row: a power of two.

  FLUVIA_FN int rows() const { return members / sharers; }
};

/// What one thread takes of a row: every `step`th slot, from `first` on.
struct RowShare {
  int row;
  int first;
  int step;

  /// The sum of `term(place, column)` over its entries.
  template <class Term>
  FLUVIA_FN float sum(const Slices& slices, const Term& term) const {
    const int slice = row / slice_height;
    const int end = slices.starts[slice + 1];
    float total = 0;
    for (int slot = slices.starts[slice] + first; slot < end; slot += step) {
      const int place = slot * slice_height + row % slice_height;
      const int column = slices.columns[place];
      if (column >= 0) total += term(place, column);
    }
    return total;
  }

  template <class Term>
  FLUVIA_FN float sum(const Pattern& pattern, const Term& term) const {
    return sum(pattern.lower, term) + sum(pattern.upper, term);
  }
};

struct RowTeams {
  using PartialSums = Array<float, RowTeam::members>;

  View<const RowTeam> teams;
  int rows;

  /// For each row of the team, adds up `part(share)` in a fixed order, and calls `finish(row, sum)`.
  template <class Team, class Part, class Finish>
  FLUVIA_FN void sum_rows(const Team& team, PartialSums& sums, const Part& part, const Finish& finish) const {
    const RowTeam own = teams[team.index()];
    const int span = own.rows();
    team.for_each(RowTeam::members, [&](int member) {
      const int row = own.first_row + (member & (span - 1));
      if (row >= rows) return;
      const float sum = part(RowShare{row, member * own.sharers / RowTeam::members, own.sharers});
      if (own.sharers == 1) {
        finish(row, sum);
      } else {
        sums[member] = sum;
      }
    });
    if (own.sharers == 1) return;
    team.for_each(min(span, rows - own.first_row), [&](int k) {
      float sum = 0;
      for (int sharer = 0; sharer < own.sharers; ++sharer) sum += sums[sharer * span + k];
      finish(own.first_row + k, sum);
    });
  }
};

/// The factors of SPAI(0) (Bröker and Grote 2002): the diagonal matrix nearest to the inverse.
struct SpaiFactors {
  using Launch = Teams<RowTeam::members>;
  template <class Spec>
  using Scratch = RowTeams::PartialSums;
  RowTeams teams;
  ScalarMatrixView matrix;
  View<float> factors;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& sums) const {
    const auto squares = [&](const RowShare& share) {
      const float inverse = inverse_or_zero(matrix.diagonal[share.row]);
      return share.sum(matrix.pattern,
                       [&](int place, int) { return square(matrix.off_diagonal[place] * inverse); });
    };
    teams.sum_rows(team, sums, squares, [&](int row, float sum) {
      factors[row] = inverse_or_zero(matrix.diagonal[row]) / (1 + sum);
    });
  }
};

/// Without `factors`, result = right_side - A x. With them, it is x plus that residual scaled by them.
struct RelaxTogether {
  using Launch = Teams<RowTeam::members>;
  template <class Spec>
  using Scratch = RowTeams::PartialSums;
  RowTeams teams;
  ScalarMatrixView matrix;
  View<const float> factors;
  View<const float> right_side;
  View<const float> x;
  View<float> result;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& sums) const {
    const auto product = [&](const RowShare& share) {
      return share.sum(matrix.pattern,
                       [&](int place, int column) { return matrix.off_diagonal[place] * x[column]; });
    };
    teams.sum_rows(team, sums, product, [&](int row, float sum) {
      const float residual = right_side[row] - (matrix.diagonal[row] * x[row] + sum);
      result[row] = factors.size > 0 ? x[row] + factors[row] * residual : residual;
    });
  }
};

/// coarse = R fine.
struct RestrictTogether {
  using Launch = Teams<RowTeam::members>;
  template <class Spec>
  using Scratch = RowTeams::PartialSums;
  RowTeams teams;
  Slices pattern;
  View<const float> weights;
  View<const float> fine;
  View<float> coarse;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& sums) const {
    const auto product = [&](const RowShare& share) {
      return share.sum(pattern, [&](int place, int column) { return weights[place] * fine[column]; });
    };
    teams.sum_rows(team, sums, product, [&](int row, float sum) { coarse[row] = sum; });
  }
};

}  // namespace fluvia::linalg
