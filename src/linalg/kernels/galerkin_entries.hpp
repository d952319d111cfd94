#pragma once

#include "linalg/kernels/galerkin.hpp"

// The numbers of a coarse operator R (A P) on a GPU. Each thread sums one entry, and looks its terms up. That
// is more arithmetic than following a recipe, but a long row gets a thread for each of its entries, and the
// host writes no recipes.

namespace fluvia::linalg {

/// The product A P. The columns of a row ascend.
struct ProductView {
  View<const int> starts;
  View<const int> columns;
  View<float> values;

  /// 0 where there is no entry.
  FLUVIA_FN float at(int row, int column) const {
    int low = starts[row];
    const int end = starts[row + 1];
    for (int high = end; low < high;) {
      const int middle = low + (high - low) / 2;
      if (columns[middle] < column) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low < end && columns[low] == column ? values[low] : 0;
  }
};

/// One entry of A P for each item.
struct SumProductEntry {
  using Launch = Items<>;
  ScalarMatrixView matrix;
  View<const float> interpolation;  ///< Rows are filled up with zeros.
  View<const int> interpolation_columns;
  View<const int> rows;  ///< Of each entry.
  ProductView product;

  template <class Spec>
  FLUVIA_FN void run(int entry) const {
    const int row = rows[entry];
    const int wanted = product.columns[entry];
    const auto weight_of = [&](int fine) {
      float weight = 0;
      for (int e = 0; e < max_interpolation_entries; ++e) {
        const int at = fine * max_interpolation_entries + e;
        weight += interpolation_columns[at] == wanted ? interpolation[at] : 0;
      }
      return weight;
    };
    float sum = matrix.diagonal[row] * weight_of(row);
    const auto add = [&](int place, int column) { sum += matrix.off_diagonal[place] * weight_of(column); };
    matrix.pattern.lower.for_each_entry(row, add);
    matrix.pattern.upper.for_each_entry(row, add);
    product.values[entry] = sum;
  }
};

/// One entry of R (A P) for each item: the places off the diagonal, and then the diagonal.
struct SumCoarseEntry {
  using Launch = Items<>;
  Slices restriction;
  View<const float> weights;
  ProductView product;
  View<const int> slices;  ///< Of each slot of the coarse matrix.
  ScalarMatrixView coarse;

  template <class Spec>
  FLUVIA_FN void run(int item) const {
    const int places = coarse.off_diagonal.size;
    if (item >= places) {
      coarse.diagonal[item - places] = entry(item - places, item - places);
    } else if (const int column = coarse.pattern.lower.columns[item]; column >= 0) {
      coarse.off_diagonal[item] =
          entry(slices[item / slice_height] * slice_height + item % slice_height, column);
    }
  }

 private:
  FLUVIA_FN float entry(int row, int column) const {
    float sum = 0;
    restriction.for_each_entry(
        row, [&](int place, int fine) { sum += weights[place] * product.at(fine, column); });
    return sum;
  }
};

}  // namespace fluvia::linalg
