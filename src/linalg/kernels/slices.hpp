#pragma once

#include "kernel/launch.hpp"
#include "kernel/matrix.hpp"

// Sparse matrices are stored in slices of 16 rows (Kreutzer et al. 2014, SELL-C-sigma). A slice has as
// many slots as its longest row has entries, and a slot holds one entry of each of the 16 rows side by
// side, so that a pack loads it at once and GPU threads coalesce. Padding has the column -1.
//
// Block vectors are stored in planes: all rows of one entry, then of the next. Block diagonals are tiled.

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

/// The rows of a lane in an array that is tiled: each slice has `entries` runs of 16 values together. A
/// kernel then walks one stream in place of more than a processor can follow.
template <class Lane>
class Tile {
 public:
  FLUVIA_FN Tile(const Lane& lane, int entries)
      : lane_(lane.at(block_index(lane.first(), entries, 0))), ahead_(2 * entries * slice_height) {}

  template <class T>
  FLUVIA_FN auto load(View<T> tiles, int entry) const {
    lane_.prefetch(tiles, entry * slice_height + ahead_);
    return lane_.load(tiles, entry * slice_height);
  }

  template <class T, class Value>
  FLUVIA_FN void store(View<T> tiles, const Value& value, int entry) const {
    lane_.prefetch(tiles, entry * slice_height + ahead_);
    lane_.store(tiles, value, entry * slice_height);
  }

  template <class T, class Value>
  FLUVIA_FN void store_if(const typename Lane::Mask& wanted, View<T> tiles, const Value& value,
                          int entry) const {
    lane_.prefetch(tiles, entry * slice_height + ahead_);
    lane_.store_if(wanted, tiles, value, entry * slice_height);
  }

 private:
  Lane lane_;
  int ahead_;
};

/// The values in a tiled array.
FLUVIA_FN constexpr long tiled_size(int rows, int entries) {
  return (rows + slice_height - 1L) / slice_height * slice_height * entries;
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
  FLUVIA_FN auto gather(View<T> values) const {
    return lane.gather_if(present, values, column);
  }

  /// The entries of the column's row, in a tiled array.
  template <int entries, class T>
  FLUVIA_FN auto gather_tile(View<T> tiles) const {
    return lane.template gather_near<entries>(present, tiles, block_index(column, entries, 0), slice_height);
  }

  /// In the lane's precision.
  template <int B, class Values>
  FLUVIA_FN auto load_block(const Values& values) const {
    Matrix<typename Lane::Real, B> block;
    for (int i = 0; i < B; ++i) {
      for (int j = 0; j < B; ++j)
        block[i][j] = convert<typename Lane::Scalar>(load(values, B * B, i * B + j));
    }
    return block;
  }

  /// The block vector at the column, in the lane's precision.
  template <int B, class T>
  FLUVIA_FN auto gather_vector(View<T> values, int rows) const {
    Array<typename Lane::Real, B> vector;
    const auto planes = lane.template gather_near<B>(present, values, column, rows);
    for (int i = 0; i < B; ++i) vector[i] = convert<typename Lane::Scalar>(planes[i]);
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
FLUVIA_FN auto load_block(const Lane& lane, View<T> tiles) {
  Matrix<typename Lane::Real, B> block;
  for (int e = 0; e < B * B; ++e)
    block[e / B][e % B] = convert<typename Lane::Scalar>(Tile(lane, B * B).load(tiles, e));
  return block;
}

template <class Lane, class T, class Real, int B>
FLUVIA_FN void store_vector(const Lane& lane, const typename Lane::Mask& wanted, View<T> planes, int rows,
                            const Array<Real, B>& vector) {
  for (int i = 0; i < B; ++i) lane.store_if(wanted, planes, convert<T>(vector[i]), i * rows);
}

template <class Lane, class T, class Real, int B>
FLUVIA_FN void store_block(const Lane& lane, const typename Lane::Mask& wanted, View<T> tiles,
                           const Matrix<Real, B>& block) {
  for (int e = 0; e < B * B; ++e)
    Tile(lane, B * B).store_if(wanted, tiles, convert<T>(block[e / B][e % B]), e);
}

/// A square matrix of dense blocks. Those off the diagonal, which are most of the bytes that a solver moves,
/// are kept in single precision. Where they nearly cancel the diagonal, that must be summed from the rounded
/// numbers.
struct BlockMatrixView {
  Pattern pattern;
  View<const int> mirror;  ///< For each place, the place of the transposed entry.
  View<double> diagonal;
  View<float> off_diagonal;
};

/// A square matrix of single-precision numbers.
struct ScalarMatrixView {
  Pattern pattern;
  View<float> diagonal;
  View<float> off_diagonal;
};

/// A row without a diagonal entry is left as it is by relaxation.
template <class Real>
FLUVIA_FN Real inverse_or_zero(const Real& diagonal) {
  return select(abs(diagonal) > 1e-36F, 1 / diagonal, 0);
}

}  // namespace fluvia::linalg
