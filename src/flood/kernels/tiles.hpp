#pragma once

#include "flood/physics/water.hpp"
#include "kernel/lane.hpp"
#include "kernel/launch.hpp"
#include "kernel/stages.hpp"

// Cells are stored and stepped in tiles, one team to a tile. A tile sleeps while it and the cells along
// its rim are dry.

namespace fluvia::flood {

/// What a step finds out about each tile. The host gets the totals in the same order.
struct Tally {
  enum : int {
    rate,     ///< The largest Courant number for a second; infinite after a NaN.
    inflow,   ///< Through the boundary, in m³/s.
    outflow,  ///< Likewise.
    count
  };
};

/// What a step of a solute finds out, in concentration times m³.
struct SoluteTally {
  enum : int { inflow, outflow, infiltrated, decayed, count };
};

/// Bits for the parts of a tile that hold water.
struct Wet {
  enum : int { anywhere = 1, west = 2, east = 4, south = 8, north = 16 };
};

/// Tallies for each column of a tile, in a team's scratch memory.
template <class Scalar, int tallies, int columns>
struct ColumnTallies {
  Array<Array<Scalar, columns>, tallies> values;

  template <class Team>
  FLUVIA_FN void clear(const Team& team) {
    for_each_lane_in_stages<Scalar, columns>(team, [&](const auto& lane) {
      for (int k = 0; k < tallies; ++k) lane.store(values[k], Scalar(0));
    });
  }

  template <class Lane>
  FLUVIA_FN void add(const Lane& column, int k, const typename Lane::Real& value) {
    column.store(values[k], column.load(values[k]) + value);
  }

  template <class Lane>
  FLUVIA_FN void maximize(const Lane& column, int k, const typename Lane::Real& value) {
    column.store(values[k], max(column.load(values[k]), value));
  }

  /// Writes a tile's totals to planes of `tiles` values. The first `maxima` are maxima, the others sums.
  template <class Team>
  FLUVIA_FN void write(const Team& team, int maxima, const View<Scalar>& to, int tile, int tiles) const {
    team.for_each(tallies, [&](int k) {
      constexpr int strands = 4;  // Independent chains, for a pipelined processor.
      static_assert(columns % strands == 0);
      Array<Scalar, strands> totals{};
      const auto join = [&](Scalar a, Scalar b) { return k < maxima ? max(a, b) : a + b; };
      for (int column = 0; column < columns; column += strands) {
        FLUVIA_UNROLL
        for (int s = 0; s < strands; ++s) totals[s] = join(totals[s], values[k][column + s]);
      }
      to[k * tiles + tile] = join(join(totals[0], totals[1]), join(totals[2], totals[3]));
    });
  }
};

struct Tiles {
  View<int> awake;  ///< The steps that each tile has left to run.
  View<int> wet;
  RealView tallies;
  int all_awake;             ///< In rain, and in the first step.
  View<const int> launched;  ///< The tile of each team.

  FLUVIA_FN bool asleep(int tile) const { return all_awake == 0 && awake[tile] == 0; }
};

/// A neighbouring tile, and the part of it whose water wakes this one.
struct TileLink {
  int tile;
  int part;
};

/// After a step: decides which tiles run next. A tile runs once more after it has dried, which leaves both
/// copies of its state alike and its fluxes and tallies at 0.
struct WakeTiles {
  using Launch = Items<>;
  Tiles tiles;
  View<const int> fed;  ///< Whether an inflow, a boundary or another rank may bring water.
  View<const int> first_link;
  View<const TileLink> links;

  template <class Spec>
  FLUVIA_FN void run(int tile) const {
    int water = tiles.all_awake | fed[tile] | tiles.wet[tile];
    for (int k = first_link[tile]; k < first_link[tile + 1]; ++k) {
      water |= tiles.wet[links[k].tile] & links[k].part;
    }
    tiles.awake[tile] = water != 0 ? 2 : max(tiles.awake[tile] - 1, 0);
  }
};

/// Reduces planes of tallies over the tiles. The first `maxima` are maxima, the others sums.
template <int count, int maxima>
struct TotalTallies {
  using Launch = Reduction<count - maxima, maxima>;
  RealView tallies;
  RealView totals;
  int first_total;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& running) const {
    FLUVIA_UNROLL
    for (int k = 0; k < count; ++k) {
      const auto value = lane.load(tallies.as<typename Spec::Scalar>(), k * (tallies.size / count));
      if (k < maxima) {
        running.maximize(lane, k, value);
      } else {
        running.add(lane, k - maxima, value);
      }
    }
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& all) const {
    for (int k = 0; k < count; ++k) {
      totals.as<typename Spec::Scalar>()[first_total + k] = k < maxima ? all.maximum[k] : all.sum[k - maxima];
    }
  }
};

/// The largest change in any depth, by which a steady state is known.
struct LargestChange {
  using Launch = Reduction<0, 1>;
  RealView before;
  RealView after;
  RealView change;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& cell, Totals& running) const {
    using Scalar = typename Spec::Scalar;
    running.maximize(cell, 0, abs(cell.load(after.as<Scalar>()) - cell.load(before.as<Scalar>())));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& all) const {
    change.as<typename Spec::Scalar>()[0] = all.maximum[0];
  }
};

}  // namespace fluvia::flood
