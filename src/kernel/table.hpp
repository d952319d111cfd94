#pragma once

#include "kernel/lane.hpp"

namespace fluvia {

/// `values[index]` and its successor, which a pack fetches quicker together.
template <class Values>
FLUVIA_FN Array<typename Values::Element, 2> gather_pair(const Values& values, int index) {
  return {values[index], values[index + 1]};
}

/// The interval of ascending `knots[first, first + count)` that holds `x`, as the index of its left
/// knot. The end intervals extend without bound, and `count` is at least 2. `Table` is `int`, or a pack
/// in which each lane may have a table of its own.
template <class Scalar, class Table, class Real>
FLUVIA_FN auto find_interval(View<const Scalar> knots, const Table& first, const Table& count,
                             const Real& x) {
  using Int = decltype(convert<int>(x));
  Int left = first;
  if constexpr (!is_same<Int, int>) {
    // Comparing a pack with every knot of a short table costs less than the gathers of a bisection.
    const int start = first_lane(first);
    const int length = first_lane(count);
    if (length <= 96 && !any(first != start)) {
      Real passed = 0;
      for (int k = start + 1; k < start + length - 1; ++k) passed += select(x >= knots[k], Real(1), Real(0));
      return left + convert<int>(passed);
    }
  }
  for (Int span = count - 1; any(span > 1);) {
    const Int step = span >> 1;
    const auto above = x >= gather(knots, left + step);
    left = select(above, left + step, left);
    span = select(above, span - step, max(step, 1));
  }
  return left;
}

/// A family of piecewise linear tables, one after another, each with `columns` functions of one
/// variable. A row stores each function's value and its slope towards the next row.
template <class Scalar>
struct Tables {
  View<const int> starts;  ///< The first row of each table, then the number of rows.
  View<const Scalar> knots;
  View<const Scalar> lines;  ///< For each row and column: value, slope.
  int columns;

  /// One place in a table, from which any column can be read. `Real` may carry derivatives.
  template <class Int, class Real>
  struct Place {
    View<const Scalar> lines;
    Int row;
    Int offset;
    Real distance;  ///< From the row's knot.

    FLUVIA_FN Real operator[](int column) const {
      const auto line = gather_pair(lines.slice(2 * column, lines.size - 2 * column), offset);
      return line[0] + line[1] * distance;
    }
  };

  template <class Table, class Real>
  FLUVIA_FN auto at(const Table& table, const Real& x) const {
    const Table first = gather(starts, table);
    const auto row = find_interval(knots, first, gather(starts, table + 1) - first, value_of(x));
    return Place<Mutable<decltype(row)>, Real>{lines, row, row * (2 * columns), x - gather(knots, row)};
  }
};

}  // namespace fluvia
