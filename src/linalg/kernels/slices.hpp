#pragma once

#include "kernel/launch.hpp"
#include "kernel/matrix.hpp"

// Sparse matrices are stored in slices of 16 rows (Kreutzer et al. 2014, SELL-C-sigma). A slice has as
// many slots as its longest row has entries, and a slot holds one entry of each of the 16 rows side by
// side, so that a pack loads it at once and GPU threads coalesce. Padding has the column -1.
//
// Block vectors and block diagonals are stored in planes: all rows of one entry, then of the next.

namespace fluvia::linalg {

inline constexpr int slice_height = 16;

/// Where entry `entry` of the blocks of `entries` values lies, for the place `slot * 16 + row % 16`.
template <class Int>
FLUVIA_FN Int block_index(const Int& place, int entries, int entry) {
  static_assert(slice_height == 1 << 4);
  return (place >> 4) * (entries * slice_height) + entry * slice_height + (place & (slice_height - 1));
}

/// How far ahead of a slot with blocks of `entries` values its successors are fetched. A pack narrower than
/// a slice reads in strides, which the processor's own prefetcher does not follow.
FLUVIA_FN constexpr int look_ahead(int entries) { return (entries < 4 ? 16 : 4 * entries) * slice_height; }

/// Fetches ahead in each plane of an array; there are more planes than a processor tracks by itself.
template <class Lane, class T>
FLUVIA_FN void prefetch_planes(const Lane& lane, View<T> planes, int count, int rows) {
  if (lane.first() * sizeof(T) % 64 != 0) return;
  for (int k = 0; k < count; ++k) lane.prefetch(planes, k * rows + 2 * slice_height);
}

/// One entry of each row of a lane.
template <class Lane>
struct Slot {
  Lane lane;  ///< Placed within the slice.
  int index;
  typename Lane::Int column;
  typename Lane::Mask present;

  template <class Values>
  FLUVIA_FN auto load(const Values& values, int entries = 1, int entry = 0) const {
    lane.prefetch(values, (index * entries + entry) * slice_height + look_ahead(entries));
    return lane.load(values, (index * entries + entry) * slice_height);
  }

  template <class Values, class T>
  FLUVIA_FN void store_if(const typename Lane::Mask& wanted, const Values& values, const T& value,
                          int entries = 1, int entry = 0) const {
    lane.store_if(wanted, values, value, (index * entries + entry) * slice_height);
  }

  /// `values[column + offset]`, or 0 for padding.
  template <class T>
  FLUVIA_FN auto gather(View<T> values, int offset = 0) const {
    return lane.gather_if(present, values.slice(offset, values.size - offset), column);
  }

  template <int B, class Values>
  FLUVIA_FN auto load_block(const Values& values) const {
    Matrix<decltype(load(values)), B> block;
    for (int i = 0; i < B; ++i) {
      for (int j = 0; j < B; ++j) block[i][j] = load(values, B * B, i * B + j);
    }
    return block;
  }

  /// The block vector at the column, in the lane's precision.
  template <int B, class T>
  FLUVIA_FN auto gather_vector(View<T> values, int rows) const {
    Array<typename Lane::Real, B> vector;
    for (int i = 0; i < B; ++i) vector[i] = convert<typename Lane::Scalar>(gather(values, i * rows));
    return vector;
  }
};

struct Slices {
  View<const int> starts;  ///< The first slot of each slice, then the end.
  View<const int> columns;

  /// Calls `f(slot)` for each slot in which a row of the lane has an entry.
  template <class Lane, class F>
  FLUVIA_FN void for_each_slot(const Lane& lane, F&& f) const {
    const int slice = static_cast<unsigned>(lane.first()) / slice_height;
    const Lane within = lane.at(lane.first() - slice * slice_height);
    const int end = starts[slice + 1];
    for (int index = starts[slice]; index < end; ++index) {
      within.prefetch(columns, index * slice_height + look_ahead(1));
      const auto column = within.load(columns, index * slice_height);
      if constexpr (Lane::width < slice_height) {
        if (!lane.any(column >= 0)) continue;
      }
      f(Slot<Lane>{within, index, column, column >= 0});
    }
  }

  /// Calls `f(place, column)` for each entry of one row.
  template <class F>
  FLUVIA_FN void for_each_entry(int row, F&& f) const {
    const int end = starts[row / slice_height + 1] * slice_height;
    for (int place = starts[row / slice_height] * slice_height + row % slice_height; place < end;
         place += slice_height) {
      const int column = columns[place];
      if (column < 0) return;
      f(place, column);
    }
  }

  /// Each row's sum of `values` times `x`.
  template <class Lane>
  FLUVIA_FN auto times(const Lane& lane, View<const float> values, View<const float> x) const {
    typename Lane::Real sum = 0;
    for_each_slot(lane, [&](const auto& slot) { sum += slot.load(values) * slot.gather(x); });
    return sum;
  }
};

/// The entries of a square matrix left and right of the diagonal. Both index one array of slots.
struct Pattern {
  Slices lower;
  Slices upper;
  int rows;

  template <class Lane, class F>
  FLUVIA_FN void for_each_slot(const Lane& lane, F&& f) const {
    for (int part = 0; part < 2; ++part) (part == 0 ? lower : upper).for_each_slot(lane, f);
  }
};

/// Rows that do not depend on each other. A launch over a stage starts at the slice of its first row.
struct Stage {
  int first;
  int end;

  FLUVIA_FN int aligned() const { return first & -slice_height; }
  FLUVIA_FN int count() const { return end - aligned(); }

  /// Calls `f(rows, mask)` with the lane's rows and those of them that belong to the stage.
  template <class Lane, class F>
  FLUVIA_FN void visit(const Lane& lane, F&& f) const {
    const Lane rows = lane.at(lane.first() + aligned());
    if (rows.first() + Lane::width > first) f(rows, rows.index() >= first);
  }
};

template <int B, class Lane, class Values>
FLUVIA_FN auto load_vector(const Lane& lane, const Values& planes, int rows) {
  Array<typename Lane::Real, B> vector;
  for (int i = 0; i < B; ++i) vector[i] = convert<typename Lane::Scalar>(lane.load(planes, i * rows));
  return vector;
}

template <int B, class Lane, class T>
FLUVIA_FN auto load_block(const Lane& lane, View<T> planes, int rows) {
  Matrix<typename Lane::Real, B> block;
  prefetch_planes(lane, planes, B * B, rows);
  for (int i = 0; i < B; ++i) block[i] = load_vector<B>(lane, planes.slice(i * B * rows, B * rows), rows);
  return block;
}

template <class Lane, class T, class Real, int B>
FLUVIA_FN void store_vector(const Lane& lane, const typename Lane::Mask& wanted, View<T> planes, int rows,
                            const Array<Real, B>& vector) {
  for (int i = 0; i < B; ++i) lane.store_if(wanted, planes, convert<T>(vector[i]), i * rows);
}

template <class Lane, class T, class Real, int B>
FLUVIA_FN void store_block(const Lane& lane, const typename Lane::Mask& wanted, View<T> planes, int rows,
                           const Matrix<Real, B>& block) {
  for (int i = 0; i < B; ++i)
    store_vector(lane, wanted, planes.slice(i * B * rows, B * rows), rows, block[i]);
}

/// A square matrix of dense blocks.
struct BlockMatrixView {
  Pattern pattern;
  View<const int> mirror;  ///< For each place, the place of the transposed entry.
  View<double> diagonal;
  View<double> off_diagonal;
};

/// A square matrix of single-precision numbers.
struct ScalarMatrixView {
  Pattern pattern;
  View<float> diagonal;
  View<float> off_diagonal;
};

}  // namespace fluvia::linalg
