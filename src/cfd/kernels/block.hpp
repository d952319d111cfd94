#pragma once

#include "cfd/physics/gas.hpp"
#include "kernel/lane.hpp"
#include "kernel/launch.hpp"
#include "kernel/stages.hpp"

// Elements of one kind are stored in blocks of `Spec::block`, and one team works on one block. An array is
// ordered by block, then by point, then by variable, and last by element, so a lane holds the same value of
// neighbouring elements. A "row" is one value of all the elements of a block.

namespace fluvia::cfd {

/// Calls `f(index, lane)` for each index below `count` and each element of a block.
template <class Spec, int count, class Team, class F>
FLUVIA_FN void for_each_in_block(const Team& team, const F& f) {
  for_each_lane_in_stages<typename Spec::Scalar, count * Spec::block>(team, [&](const auto& lane) {
    const unsigned item = lane.first();
    f(int(item / Spec::block), lane.at(lane.width == Spec::block ? 0 : item % Spec::block));
  });
}

/// The values of one block at its points, `width` at each.
template <class Spec, int width, class Values>
struct Rows {
  Values values;
  int first;  ///< Where the block starts in `values`.

  FLUVIA_FN int offset(int point, int v = 0) const { return first + (point * width + v) * Spec::block; }

  template <class Lane>
  FLUVIA_FN auto get(const Lane& lane, int point, int v) const {
    return lane.at(lane.first() + offset(point)).load(values, v * Spec::block);
  }

  template <int count = width, class Lane>
  FLUVIA_FN auto load(const Lane& lane, int point, int from = 0) const {
    return tabulate<count>([&](int v) { return get(lane, point, from + v); });
  }

  template <class Lane, class Real, int count>
  FLUVIA_FN void store(const Lane& lane, int point, const Array<Real, count>& row, int from = 0) const {
    const Lane there = lane.at(lane.first() + offset(point));
    FLUVIA_UNROLL
    for (int v = 0; v < count; ++v) there.store(values, row[v], (from + v) * Spec::block);
  }

  /// Asks a CPU to fetch a point's values. Points beyond the block's own are those of the next block.
  template <class Lane>
  FLUVIA_FN void prefetch(const Lane& lane, int point) const {
    constexpr int cache_line = 64 / sizeof(typename Spec::Scalar);
    FLUVIA_UNROLL
    for (int k = 0; k < width * Spec::block; k += cache_line) lane.prefetch(values, offset(point) + k);
  }

  template <class Lane, class Real>
  FLUVIA_FN void add(const Lane& lane, int point, const Array<Real, width>& row) const {
    store(lane, point, tabulate<width>([&](int v) { return get(lane, point, v) + row[v]; }));
  }
};

/// Block number `block` of an array with `points` points in each element.
template <class Spec, int width>
FLUVIA_FN auto rows(const RealView& array, int block, int points, int first = 0) {
  using Scalar = typename Spec::Scalar;
  return Rows<Spec, width, View<Scalar>>{array.as<Scalar>(), first + block * points * width * Spec::block};
}

template <class Spec>
using TeamScratch = Array<typename Spec::Scalar, Spec::scratch_fits ? Spec::scratch_rows * Spec::block : 1>;

/// A part of a team's working memory: its scratch, or its share of `overflow` where that would not fit.
template <class Spec, int width, class Team>
FLUVIA_FN auto working_rows(const Team& team, TeamScratch<Spec>& scratch, const RealView& overflow,
                            int first_row) {
  if constexpr (Spec::scratch_fits) {
    return Rows<Spec, width, TeamScratch<Spec>&>{scratch, first_row * Spec::block};
  } else {
    return rows<Spec, width>(overflow, 0, 0, (team.index() * Spec::scratch_rows + first_row) * Spec::block);
  }
}

/// Tells how many elements a lane holds on a device.
struct MeasureLane {
  using Launch = Lanes<>;
  View<int> width;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    lane.store(width, int(Lane::width));
  }
};

}  // namespace fluvia::cfd
