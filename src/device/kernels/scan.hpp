#pragma once

#include "kernel/launch.hpp"

namespace fluvia::device {

/// Replaces each tile of `values` by its exclusive prefix sums, and notes the tile's total.
struct ScanTiles {
  static constexpr int members = 64;
  static constexpr int tile = 32 * members;
  using Launch = Teams<members>;

  template <class Spec>
  struct Scratch {
    Array<int, tile> values;
    Array<int, members> before;
  };

  View<int> values;
  View<int> totals;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    constexpr int share = tile / members;
    const int first = team.index() * tile;
    const int count = min(int{tile}, values.size - first);
    team.for_each(tile, [&](int i) { scratch.values[i] = i < count ? values[first + i] : 0; });
    team.for_each(members, [&](int m) { scratch.before[m] = scan(scratch.values, m * share, share); });
    team.once([&] { totals[team.index()] = scan(scratch.before, 0, members); });
    team.for_each(count, [&](int i) { values[first + i] = scratch.values[i] + scratch.before[i / share]; });
  }

  template <class Values>
  FLUVIA_FN static int scan(Values& run, int first, int count) {
    int sum = 0;
    for (int i = first; i < first + count; ++i) {
      const int value = run[i];
      run[i] = sum;
      sum += value;
    }
    return sum;
  }
};

/// Adds to each tile the sum of the tiles before it.
struct OffsetTiles {
  using Launch = Items<>;

  View<int> values;
  View<const int> offsets;

  template <class Spec>
  FLUVIA_FN void run(int i) const {
    values[i] += offsets[i / ScanTiles::tile];
  }
};

}  // namespace fluvia::device
