#pragma once

#include "flood/kernels/raster_cells.hpp"
#include "flood/kernels/step.hpp"

namespace fluvia::flood {

/// One whole step of a raster. A team sweeps its tile from south to north and keeps two rows of sides and
/// fluxes in scratch memory, so the state is read once and written once.
struct RasterStep {
  static constexpr int lanes = RasterCells::team;
  static constexpr int columns = RasterCells::columns;
  static constexpr int rows = RasterCells::rows;
  using Launch = Teams<lanes, Work::uneven>;

  RasterCells cells;
  Step step;

  template <class Scalar>
  using Row = Array<Scalar, lanes + 8>;

  /// In sides and `pull`, entry 1 is the tile's first column. In fluxes, entry 0 is that column's west or
  /// south face. Pairs go by the parity of the row.
  template <class Spec>
  struct Scratch {
    using Scalar = typename Spec::Scalar;
    Side<Row<Scalar>> west, east, south;
    Array<Side<Row<Scalar>>, 2> north;
    Array<Array<Row<Scalar>, 2>, 2> pull;  ///< g h grad(level), in x and y.
    Flux<Row<Scalar>> x_flux;
    Array<Flux<Row<Scalar>>, 2> y_flux;
    Array<Row<Scalar>, 2> rim_rate;  ///< The Courant rates of the first row and the latest.
    ColumnTallies<Scalar, Tally::count, lanes> tallies;
  };

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    using Scalar = typename Spec::Scalar;
    if (step.tiles.asleep(team.index())) return;
    scratch.tallies.clear(team);
    team.once([&] { put(SingleLane<Scalar>(lanes), scratch.west, Side<Scalar>{}); });
    const auto along = [&](int count, auto&& f) { team.template for_each_lane<Scalar>(count, f); };
    int first = cells.first_cell(team.index()) - cells.pitch;
    for (int row = -1; row <= rows; ++row, first += cells.pitch) {
      const int now = row & 1;
      along(lanes, [&](const auto& at) { predict<Spec>(at.at(first - 1 + at.first()), at, now, scratch); });
      if (row < 0) continue;
      along(columns, [&](const auto& at) { cross_south<Spec>(at, first, now, row < rows, scratch); });
      if (row > 0) {
        along(columns, [&](const auto& at) { update(at, first - cells.pitch, 1 - now, row > 1, scratch); });
      }
      if (row < rows) along(lanes, [&](const auto& at) { cross_west<Spec>(at, first, scratch); });
    }
    scratch.tallies.write(team, Tally::inflow, step.tiles.tallies.as<Scalar>(), step.tiles.awake.size);
    team.once([&] { step.tiles.wet[team.index()] = wet_parts(scratch); });
  }

 private:
  template <class Lane, class Rows, class Real>
  FLUVIA_FN static void put(const Lane& at, Side<Rows>& to, const Side<Real>& side) {
    at.store(to.depth, side.depth);
    at.store(to.level, side.level);
    at.store(to.normal, side.normal);
    at.store(to.tangential, side.tangential);
    at.store(to.allowance, side.allowance);
  }

  template <class Lane, class Rows>
  FLUVIA_FN static Side<typename Lane::Real> get(const Lane& at, const Side<Rows>& from, int offset) {
    return {at.load(from.depth, offset), at.load(from.level, offset), at.load(from.normal, offset),
            at.load(from.tangential, offset), at.load(from.allowance, offset)};
  }

  template <class Lane, class Rows, class Real>
  FLUVIA_FN static void put(const Lane& at, Flux<Rows>& to, const Flux<Real>& flux) {
    at.store(to.mass, flux.mass);
    at.store(to.left, flux.left);
    at.store(to.right, flux.right);
    at.store(to.tangential, flux.tangential);
  }

  /// The limited change from a cell's centre to the face that lies `stride` cells on.
  template <class Lane, class Real>
  FLUVIA_FN Water<Real> change(const Lane& cell, const Water<Real>& water, int stride) const {
    const Water<Real> back = step.load(cell, -stride);
    const Water<Real> front = step.load(cell, stride);
    Water<Real> behind = water - back;
    Water<Real> ahead = front - water;
    if (cell.any(min(back.depth, front.depth) < 0)) {
      const auto mend = [&](Water<Real>& lost, const Real& beyond, const Water<Real>& other,
                            const Real& inner) {
        const Real bed = select(shares_sheet(water.depth, inner), other.level - other.depth, 0);
        const auto outside = beyond < 0;
        lost = {select(outside, 0, lost.depth), select(outside, bed, lost.level), select(outside, 0, lost.u),
                select(outside, 0, lost.v)};
      };
      mend(behind, back.depth, ahead, front.depth);
      mend(ahead, front.depth, behind, back.depth);
    }
    const Real limit = select(water.depth > dry_depth<Real>(),
                              steepness_limit(water.depth, max(abs(behind.level), abs(ahead.level))), 0);
    return {limited_change(behind.depth, ahead.depth, limit),
            limited_change(behind.level, ahead.level, limit), limited_change(behind.u, ahead.u, limit),
            limited_change(behind.v, ahead.v, limit)};
  }

  template <class Real>
  FLUVIA_FN Real courant_rate(const Real& celerity, const Real& u, const Real& v) const {
    using Scalar = ScalarOf<Real>;
    return (celerity + abs(u)) * cells.inverse_dx.as<Scalar>() +
           (celerity + abs(v)) * cells.inverse_dy.as<Scalar>();
  }

  /// The four sides of a cell at the middle of the step.
  template <class Spec, class Lane>
  FLUVIA_FN void predict(const Lane& cell, const Lane& at, int now, Scratch<Spec>& scratch) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Water<Real> water = step.load(cell);
    const auto wet = water.depth > dry_depth<Real>();
    const Real if_dry = min(water.depth, 0);
    if (!cell.any(wet)) {
      const Side<Real> side{if_dry, water.level, 0, 0, 0};
      put(at, scratch.west, side);
      put(at, scratch.east, side);
      put(at, scratch.south, side);
      put(at, scratch.north[now], side);
      at.store(scratch.pull[now][0], Scalar(0));
      at.store(scratch.pull[now][1], Scalar(0));
      return;
    }
    const Scalar gravity = step.gravity.as<Scalar>();
    const Real depth = select(wet, water.depth, 0);
    const Real celerity = sqrt(gravity * depth);
    const Real budget =
        allowance_per_claim(depth, step.seconds.as<Scalar>() * courant_rate(celerity, water.u, water.v));
    Water<Real> x{0, 0, 0, 0};
    Water<Real> y = x;
    if constexpr (Spec::second_order) {
      x = change(cell, water, 1);
      y = change(cell, water, cells.pitch);
    }
    const Water<Real> x_slope = x * Real(2 * cells.inverse_dx.as<Scalar>());
    const Water<Real> y_slope = y * Real(2 * cells.inverse_dy.as<Scalar>());
    Water<Real> middle = Spec::second_order ? step.halfway(cell, water, x_slope, y_slope) : water;
    middle.depth = select(wet, middle.depth, if_dry);
    const auto side = [&](const Water<Real>& face, bool in_x, const Real& outward) {
      return Side<Real>{max(face.depth, if_dry), face.level, in_x ? face.u : face.v, in_x ? face.v : face.u,
                        budget * claim(celerity, outward)};
    };
    put(at, scratch.west, side(middle - x, true, -water.u));
    put(at, scratch.east, side(middle + x, true, water.u));
    put(at, scratch.south, side(middle - y, false, -water.v));
    put(at, scratch.north[now], side(middle + y, false, water.v));
    const Real weight = gravity * max(middle.depth, 0);
    at.store(scratch.pull[now][0], weight * x_slope.level);
    at.store(scratch.pull[now][1], weight * y_slope.level);
  }

  /// A tile owns the west and south faces of its cells, and counts only those towards the balance.
  template <class Spec, class Lane>
  FLUVIA_FN void cross_south(const Lane& at, int first, int now, bool owned, Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const auto flux = step.flux<Spec>(
        at, get(at, scratch.north[1 - now], 1), get(at, scratch.south, 1), [&](const auto& leaving) {
          if (owned) tally_boundary(scratch.tallies, at, leaving / cells.inverse_dx.as<Scalar>());
        });
    put(at, scratch.y_flux[now], flux);
    if (owned && cells.discharges.size != 0) {
      at.store(cells.discharges.as<Scalar>(), flux.mass, cells.stored + first);
    }
  }

  template <class Spec, class Lane>
  FLUVIA_FN void cross_west(const Lane& at, int first, Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const auto flux =
        step.flux<Spec>(at, get(at, scratch.east, 0), get(at, scratch.west, 1), [&](const auto& leaving) {
          tally_boundary(scratch.tallies, at,
                         select(at.index() < columns, leaving / cells.inverse_dy.as<Scalar>(), 0));
        });
    put(at, scratch.x_flux, flux);
    if (cells.discharges.size != 0)
      at.store_if(at.index() < columns, cells.discharges.as<Scalar>(), flux.mass, first);
  }

  template <class Spec, class Lane>
  FLUVIA_FN void update(const Lane& at, int first, int now, bool later_row, Scratch<Spec>& scratch) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Scalar seconds = step.seconds.as<Scalar>();
    const Scalar x = seconds * cells.inverse_dx.as<Scalar>();
    const Scalar y = seconds * cells.inverse_dy.as<Scalar>();
    const auto& sideways = scratch.x_flux;
    const auto& south = scratch.y_flux[now];
    const auto& north = scratch.y_flux[1 - now];
    const Gain<Real> gain{x * (at.load(sideways.mass) - at.load(sideways.mass, 1)) +
                              y * (at.load(south.mass) - at.load(north.mass)),
                          x * (at.load(sideways.right) - at.load(sideways.left, 1)) +
                              y * (at.load(south.tangential) - at.load(north.tangential)) -
                              seconds * at.load(scratch.pull[now][0], 1),
                          x * (at.load(sideways.tangential) - at.load(sideways.tangential, 1)) +
                              y * (at.load(south.right) - at.load(north.left)) -
                              seconds * at.load(scratch.pull[now][1], 1)};
    const Real rate =
        step.finish(at.at(first + at.first()), gain, at, scratch.tallies,
                    [&](const Real& c, const Real& u, const Real& v) { return courant_rate(c, u, v); });
    at.store(scratch.rim_rate[later_row], rate);
  }

  template <class Spec>
  FLUVIA_FN static int wet_parts(const Scratch<Spec>& scratch) {
    const auto& rates = scratch.tallies.values[Tally::rate];
    int parts = (rates[0] > 0 ? Wet::west : 0) | (rates[columns - 1] > 0 ? Wet::east : 0);
    for (int column = 0; column < columns; ++column) {
      parts |= (rates[column] > 0 ? Wet::anywhere : 0) | (scratch.rim_rate[0][column] > 0 ? Wet::south : 0) |
               (scratch.rim_rate[1][column] > 0 ? Wet::north : 0);
    }
    return parts;
  }
};

}  // namespace fluvia::flood
