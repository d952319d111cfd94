#pragma once

#include "linalg/kernels/slices.hpp"

// The numbers of a coarse operator R (A P), for a pattern that the setup has fixed. A row takes its
// terms in a fixed order, and a recipe says to which of the row's entries each one is added.

namespace fluvia::linalg {

/// The most entries in a row of the interpolation.
inline constexpr int max_interpolation_entries = 3;

struct Recipes {
  /// A byte with this value adds to the next, for the few rows that are longer.
  static constexpr int carry = 255;

  View<const int> starts;
  View<const unsigned char> bytes;

  FLUVIA_FN int next(int& cursor) const {
    int entry = bytes[cursor++];
    for (int last = entry; last == carry; entry += last) last = bytes[cursor++];
    return entry;
  }
};

/// The values of a matrix by rows, without its columns.
struct RowValues {
  View<const int> starts;
  View<float> values;

  /// Adds `factor` times one row to `sum`, by recipe.
  FLUVIA_FN void add_row(int row, float factor, const Recipes& recipes, int& cursor, View<float> sum) const {
    const int end = starts[row + 1];
    for (int e = starts[row]; e < end; ++e) sum[recipes.next(cursor)] += factor * values[e];
  }
};

/// product = A P, one fine row for each item.
struct MultiplyByInterpolation {
  using Launch = Items<>;
  ScalarMatrixView matrix;
  View<const float> interpolation;  ///< Rows are filled up with zeros: a loop of varying length is slower.
  Recipes recipes;
  RowValues product;

  template <class Spec>
  FLUVIA_FN void run(int row) const {
    const View<float> sum =
        product.values.slice(product.starts[row], product.starts[row + 1] - product.starts[row]);
    for (int e = 0; e < sum.size; ++e) sum[e] = 0;
    if (sum.size == 0) return;
    int cursor = recipes.starts[row];
    const auto add_row = [&](int column, float factor) {
      for (int e = 0; e < max_interpolation_entries; ++e)
        sum[recipes.next(cursor)] += factor * interpolation[column * max_interpolation_entries + e];
    };
    const auto add = [&](int place, int column) { add_row(column, matrix.off_diagonal[place]); };
    add_row(row, matrix.diagonal[row]);
    matrix.pattern.lower.for_each_entry(row, add);
    matrix.pattern.upper.for_each_entry(row, add);
  }
};

/// coarse = R product, one coarse row for each item. A row is summed in `work` as its diagonal, its
/// slice's lower slots and its slice's upper slots.
struct RestrictProduct {
  using Launch = Items<Work::heavy>;
  Slices restriction;
  View<const float> weights;
  RowValues product;
  Recipes recipes;
  View<const int> rows;  ///< In an order in which consecutive items share rows of the product.
  View<float> work;
  ScalarMatrixView coarse;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const int row = rows[item];
    const int slice = row / slice_height;
    const int within = row % slice_height;
    const int lower = coarse.pattern.lower.starts[slice];
    const int upper = coarse.pattern.upper.starts[slice];
    const int lower_width = coarse.pattern.lower.starts[slice + 1] - lower;
    const int upper_width = coarse.pattern.upper.starts[slice + 1] - upper;
    const int width = 1 + lower_width + upper_width;
    const int slots_before = slice + lower + upper - coarse.pattern.upper.starts[0];
    const View<float> sum = work.slice(slots_before * slice_height + within * width, width);

    for (int e = 0; e < width; ++e) sum[e] = 0;
    int cursor = recipes.starts[item];
    restriction.for_each_entry(
        row, [&](int place, int fine) { product.add_row(fine, weights[place], recipes, cursor, sum); });

    coarse.diagonal[row] = sum[0];
    for (int k = 0; k < lower_width; ++k)
      coarse.off_diagonal[(lower + k) * slice_height + within] = sum[1 + k];
    for (int k = 0; k < upper_width; ++k) {
      coarse.off_diagonal[(upper + k) * slice_height + within] = sum[1 + lower_width + k];
    }
  }
};

}  // namespace fluvia::linalg
