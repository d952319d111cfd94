#pragma once

#include "cfd/kernels/block.hpp"

namespace fluvia::cfd {

/// For each element of a group, the square of the Jacobian that ties its unknowns to each other, by columns.
struct Squares {
  View<float> values;
  int unknowns;

  FLUVIA_FN int column(int element, int index) const { return (element * unknowns + index) * unknowns; }

  /// Where an element's unknown lies in a vector.
  template <class Spec>
  FLUVIA_FN int place(int element, int unknown) const {
    return (element / Spec::block * unknowns + unknown) * Spec::block + element % Spec::block;
  }
};

/// Sets one unknown in each element of one colour.
struct SetProbe {
  using Launch = Items<>;
  Squares squares;
  View<const int> elements;
  int unknown;
  float value;
  View<float> z;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    z[squares.place<Spec>(elements[item], unknown)] = value;
  }
};

/// Keeps the product with such a probe as a column of those elements.
struct KeepColumn {
  using Launch = Items<>;
  Squares squares;
  View<const int> elements;
  int unknown;
  View<const double> product;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const int element = elements[item / squares.unknowns];
    const int row = item % squares.unknowns;
    squares.values[squares.column(element, unknown) + row] =
        float(product[squares.place<Spec>(element, row)]);
  }
};

/// Gauss-Jordan elimination in place, by columns, with the largest of each row as its pivot.
struct InvertSquares {
  using Launch = Teams<128>;
  template <class Spec>
  struct Scratch {
    Array<float, Spec::most_unknowns> pivot_column;
    Array<float, Spec::most_unknowns> factors;
    Array<int, Spec::most_unknowns> taken;
  };
  Squares squares;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    const int size = squares.unknowns;
    const View<float> a = squares.values.slice(squares.column(team.index(), 0), size * size);
    for (int k = 0; k < size; ++k) {
      team.for_each(size, [&](int column) { scratch.factors[column] = a[column * size + k]; });
      team.once([&] {
        int best = k;
        for (int column = k + 1; column < size; ++column)
          best = abs(scratch.factors[column]) > abs(scratch.factors[best]) ? column : best;
        scratch.taken[k] = best;
      });
      team.for_each(size, [&](int row) {
        const int best = scratch.taken[k];
        const float value = (row == k ? 1 : a[best * size + row]) / scratch.factors[best];
        a[best * size + row] = a[k * size + row];
        a[k * size + row] = scratch.pivot_column[row] = value;
      });
      team.once([&] {
        scratch.factors[scratch.taken[k]] = scratch.factors[k];
        scratch.factors[k] = 0;
      });
      team.for_each(size, [&](int column) {
        if (column != k) a[column * size + k] = 0;
      });
      team.template for_each_lane<float>(size, size, [&](int column, const auto& lane) {
        lane.store(a, lane.load(a, column * size) - scratch.factors[column] * lane.load(scratch.pivot_column),
                   column * size);
      });
    }
    // To exchange columns of a matrix exchanges rows of its inverse.
    team.for_each(size, [&](int column) {
      for (int k = size - 1; k >= 0; --k) {
        const float kept = a[column * size + k];
        a[column * size + k] = a[column * size + scratch.taken[k]];
        a[column * size + scratch.taken[k]] = kept;
      }
    });
  }
};

/// z = squares v, in the elements that do more than fill a block.
struct ApplySquares {
  using Launch = Teams<64>;
  template <class Spec>
  struct Scratch {
    Array<float, Spec::most_unknowns> given;
    Array<float, Spec::most_unknowns> found;
  };
  Squares squares;
  int elements;
  View<const float> v;
  View<float> z;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    const int size = squares.unknowns;
    const int element = team.index();
    team.for_each(size, [&](int row) { scratch.given[row] = v[squares.place<Spec>(element, row)]; });
    team.template for_each_lane<float>(size, [&](const auto& lane) {
      auto even = 0.0F * lane.load(scratch.given);
      auto odd = even;
      const auto term = [&](int column) {
        return scratch.given[column] * lane.load(squares.values, squares.column(element, column));
      };
      for (int column = 0; element < elements && column < size; column += 2) {
        even += term(column);
        if (column + 1 < size) odd += term(column + 1);
      }
      lane.store(scratch.found, even + odd);
    });
    team.for_each(size, [&](int row) { z[squares.place<Spec>(element, row)] = scratch.found[row]; });
  }
};

}  // namespace fluvia::cfd
