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
    Array<Row<Scalar>, 4> mixing;          ///< The depth times the eddy viscosity, by the row modulo 4.
    Flux<Row<Scalar>> x_flux;
    Array<Flux<Row<Scalar>>, 2> y_flux;
    Array<Row<Scalar>, 2> rim_rate;  ///< The Courant rates of the first row and the latest.
    ColumnTallies<Scalar, Tally::count, lanes> tallies;
  };

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    using Scalar = typename Spec::Scalar;
    const int tile = step.tiles.launched[team.index()];
    if (step.tiles.asleep(tile)) return;
    scratch.tallies.clear(team);
    team.once([&] { put(SingleLane<Scalar>(lanes), scratch.west, Side<Scalar>{}); });

    int first = cells.first_cell(tile) - cells.pitch;
    for (int row = -1; row <= rows; ++row, first += cells.pitch) {
      const int now = row & 1;
      predict(team, first - 1, row, scratch);
      if (row < 0) continue;
      for_each_lane_in_stages<Scalar, columns>(
          team, [&](const auto& at) { cross_south<Spec>(at, first, now, row < rows, scratch); });
      if (row > 0) update(team, first - cells.pitch, row - 1, scratch);
      if (row < rows)
        for_each_lane_in_stages<Scalar, lanes>(team,
                                               [&](const auto& at) { cross_west<Spec>(at, first, scratch); });
    }
    scratch.tallies.write(team, Tally::inflow, step.tiles.tallies.as<Scalar>(), tile, step.tiles.awake.size);
    team.once([&] { step.tiles.wet[tile] = wet_parts(scratch); });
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

  /// Whether a levee stands out of the water at a face.
  template <class Lane, class Real>
  FLUVIA_FN auto parted(const Lane& cell, int face, const Water<Real>& own, const Water<Real>& other) const {
    return min(own.level, other.level) < cells.crest(cell, face);
  }

  /// The limited change from a cell's centre to its east face, for axis 0, or its north face.
  template <class Spec, class Lane, class Real>
  FLUVIA_FN Water<Real> change(const Lane& cell, const Water<Real>& water, int axis) const {
    const int stride = axis == 0 ? 1 : cells.pitch;
    const Water<Real> back = step.load(cell, -stride);
    const Water<Real> front = step.load(cell, stride);
    Water<Real> behind = water - back;
    Water<Real> ahead = front - water;
    // The depth beyond a boundary is negative.
    if (cell.any(2 * min(back.depth, front.depth) < max(water.depth, 0))) {
      const auto mend = [&](Water<Real>& lost, const Real& beyond, const Water<Real>& other,
                            const Real& inner) {
        const Real bed = select(shares_sheet(water.depth, inner), other.level - other.depth, 0);
        const auto outside = beyond < 0;
        lost = {select(outside, 0, lost.depth), select(outside, bed, lost.level), select(outside, 0, lost.u),
                select(outside, 0, lost.v)};
      };
      mend(behind, back.depth, ahead, front.depth);
      mend(ahead, front.depth, behind, back.depth);
      const auto gravity = step.gravity.as<typename Lane::Scalar>();
      discount_wall(behind, walled_depth(-behind.depth, -behind.level), water.depth, back, gravity);
      discount_wall(ahead, walled_depth(ahead.depth, ahead.level), water.depth, front, gravity);
    }
    if constexpr (Spec::barriers) {
      behind = behind * select(parted(cell, 2 * axis, water, back), Real(0), Real(1));
      ahead = ahead * select(parted(cell, 2 * axis + 1, water, front), Real(0), Real(1));
    }
    const Real limit = select(water.depth > dry_depth<Real>(),
                              steepness_limit(water.depth, max(abs(behind.level), abs(ahead.level))), 0);
    Water<Real> half_cell{limited_change(behind.depth, ahead.depth, limit),
                          limited_change(behind.level, ahead.level, limit),
                          limited_change(behind.u, ahead.u, limit), limited_change(behind.v, ahead.v, limit)};
    remove_false_dams(half_cell, max(water.depth, 0), min(behind.level - behind.depth, 0),
                      max(ahead.level - ahead.depth, 0));
    return half_cell;
  }

  template <class Real>
  FLUVIA_FN Real courant_rate(const Real& celerity, const Real& u, const Real& v) const {
    using Scalar = ScalarOf<Real>;
    return (celerity + abs(u)) * cells.inverse_dx.as<Scalar>() +
           (celerity + abs(v)) * cells.inverse_dy.as<Scalar>();
  }

  template <class Real>
  struct Survey {
    bool wet;  ///< Whether any lane is.
    Real celerity, budget, resistance;
  };

  /// The velocity at the middle of the step, before friction, and its changes to the east and north faces.
  template <class Real>
  struct Velocities {
    bool wet;
    Real resistance, u, v, east_u, east_v, north_u, north_v;
  };

  /// The four sides of a row of cells at the middle of the step.
  template <class Spec, class Team>
  FLUVIA_FN void predict(const Team& team, int first, int row, Scratch<Spec>& scratch) const {
    using Scalar = typename Spec::Scalar;
    const Scalar conductance =
        2 * (square(cells.inverse_dx.as<Scalar>()) + square(cells.inverse_dy.as<Scalar>()));
    const Scalar most_viscosity = 1 / nonzero(step.seconds.as<Scalar>() * conductance);
    const int now = row & 1;
    const auto cell = [&](const auto& at) { return at.at(first + at.first()); };
    for_each_lane_in_stages<typename Spec::Scalar, lanes>(
        team, [&](const auto& at) { return survey(cell(at), at, row, most_viscosity, scratch); },
        [&](const auto& at, const auto& found) { return put_levels(cell(at), at, found, now, scratch); },
        [&](const auto& at, const auto& flow) { put_velocities(cell(at), at, flow, row, scratch); });
  }

  template <class Spec, class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Survey<Real> survey(const Lane& cell, const Lane& at, int row,
                                typename Lane::Scalar most_viscosity, Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const Water<Real> water = step.load(cell);
    const auto wet = water.depth > dry_depth<Real>();
    if (!cell.any(wet)) return {false, 0, 0, 0};
    const Real depth = select(wet, water.depth, 0);
    const Real celerity = sqrt(step.gravity.as<Scalar>() * depth);
    const Real courant = step.seconds.as<Scalar>() * courant_rate(celerity, water.u, water.v);
    at.store(scratch.mixing[row & 3], depth * room_to_mix(courant) * most_viscosity);
    return {true, celerity, allowance_per_claim(depth, courant), step.resistance(cell, depth)};
  }

  template <class Spec, class Lane, class Real>
  FLUVIA_FN Velocities<Real> put_levels(const Lane& cell, const Lane& at, const Survey<Real>& found, int now,
                                        Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const Scalar gravity = step.gravity.as<Scalar>();
    const Water<Real> water = step.load(cell);
    const Real if_dry = min(water.depth, 0);
    Water<Real> x{0, 0, 0, 0};
    Water<Real> y = x;
    Water<Real> middle = water;
    const Real per_x = 2 * cells.inverse_dx.as<Scalar>();
    const Real per_y = 2 * cells.inverse_dy.as<Scalar>();
    if (found.wet) step.prefetch(cell, 2 * cells.pitch, 0);  // A tile's rows are too short for the hardware.
    if (Spec::second_order && found.wet) {
      x = change<Spec>(cell, water, 0);
      y = change<Spec>(cell, water, 1);
      middle = drifted(water, x * per_x, y * per_y, step.seconds.as<Scalar>() / 2, gravity);
    }
    middle.depth = select(water.depth > dry_depth<Real>(), middle.depth, if_dry);
    const auto put_side = [&](auto& side, const Water<Real>& face, const Real& outward) {
      at.store(side.depth, max(face.depth, if_dry));
      at.store(side.level, face.level);
      at.store(side.allowance, found.budget * claim(found.celerity, outward));
    };
    put_side(scratch.west, middle - x, -water.u);
    put_side(scratch.east, middle + x, water.u);
    put_side(scratch.south, middle - y, -water.v);
    put_side(scratch.north[now], middle + y, water.v);
    const Real weight = gravity * max(middle.depth, 0);
    at.store(scratch.pull[now][0], weight * (x.level * per_x));
    at.store(scratch.pull[now][1], weight * (y.level * per_y));
    return {found.wet, found.resistance, middle.u, middle.v, x.u, x.v, y.u, y.v};
  }

  template <class Spec, class Lane, class Real>
  FLUVIA_FN void put_velocities(const Lane& cell, const Lane& at, const Velocities<Real>& flow, int row,
                                Scratch<Spec>& scratch) const {
    const int now = row & 1;
    const Real depth = step.load(cell).depth;
    const Drag<Real> drag = flow.wet ? step.drag_on<Spec>(select(depth > dry_depth<Real>(), depth, 0),
                                                          flow.resistance, flow.u, flow.v)
                                     : Drag<Real>{1, 0};
    at.store(scratch.mixing[row & 3],
             flow.wet ? min(drag.mixing, at.load(scratch.mixing[row & 3])) : Real(0));
    const Real u = drag.kept * flow.u;
    const Real v = drag.kept * flow.v;
    const auto put_side = [&](auto& side, const Real& normal, const Real& tangential) {
      at.store(side.normal, normal);
      at.store(side.tangential, tangential);
    };
    put_side(scratch.west, u - flow.east_u, v - flow.east_v);
    put_side(scratch.east, u + flow.east_u, v + flow.east_v);
    put_side(scratch.south, v - flow.north_v, u - flow.north_u);
    put_side(scratch.north[now], v + flow.north_v, u + flow.north_u);
  }

  /// A tile owns the west and south faces of its cells, and counts only those towards the balance.
  template <class Spec, class Lane>
  FLUVIA_FN void cross_south(const Lane& at, int first, int now, bool owned, Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const auto flux =
        step.flux<Spec>(at, get(at, scratch.north[1 - now], 1), get(at, scratch.south, 1), NoCrest{},
                        cells.stored + first + at.first(), [&](const auto& leaving) {
                          if (owned)
                            tally_boundary(scratch.tallies, at, leaving / cells.inverse_dx.as<Scalar>());
                        });
    put(at, scratch.y_flux[now], flux);
    if (owned && cells.discharges.size != 0) {
      at.store(cells.discharges.as<Scalar>(), flux.mass, cells.stored + first);
    }
  }

  template <class Spec, class Lane>
  FLUVIA_FN void cross_west(const Lane& at, int first, Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const auto flux = step.flux<Spec>(
        at, get(at, scratch.east, 0), get(at, scratch.west, 1), NoCrest{}, first + at.first(),
        [&](const auto& leaving) {
          tally_boundary(scratch.tallies, at,
                         select(at.index() < columns, leaving / cells.inverse_dy.as<Scalar>(), 0));
        });
    put(at, scratch.x_flux, flux);
    if (cells.discharges.size != 0)
      at.store_if(at.index() < columns, cells.discharges.as<Scalar>(), flux.mass, first);
  }

  template <class Spec, class Team>
  FLUVIA_FN void update(const Team& team, int first, int row, Scratch<Spec>& scratch) const {
    step.finish<typename Spec::Scalar, columns>(
        team, first,
        [&](const auto& at) {
          return mixed(gain(at, row & 1, scratch), at.at(first + at.first()), at, row, scratch);
        },
        [&](const auto&, const auto&... flow) { return courant_rate(flow...); },
        [&](const auto& at, const auto& rate) {
          scratch.tallies.maximize(at, Tally::rate, rate);
          at.store(scratch.rim_rate[row > 0], rate);
        });
  }

  template <class Spec, class Lane>
  FLUVIA_FN Gain<typename Lane::Real> gain(const Lane& at, int now, const Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const Scalar seconds = step.seconds.as<Scalar>();
    const Scalar x = seconds * cells.inverse_dx.as<Scalar>();
    const Scalar y = seconds * cells.inverse_dy.as<Scalar>();
    const auto& sideways = scratch.x_flux;
    const auto& south = scratch.y_flux[now];
    const auto& north = scratch.y_flux[1 - now];
    return {x * (at.load(sideways.mass) - at.load(sideways.mass, 1)) +
                y * (at.load(south.mass) - at.load(north.mass)),
            x * (at.load(sideways.right) - at.load(sideways.left, 1)) +
                y * (at.load(south.tangential) - at.load(north.tangential)) -
                seconds * at.load(scratch.pull[now][0], 1),
            x * (at.load(sideways.tangential) - at.load(sideways.tangential, 1)) +
                y * (at.load(south.right) - at.load(north.left)) -
                seconds * at.load(scratch.pull[now][1], 1)};
  }

  /// Adds the momentum that eddies bring from the four neighbours.
  template <class Spec, class Lane, class Real>
  FLUVIA_FN Gain<Real> mixed(Gain<Real> gain, const Lane& cell, const Lane& at, int row,
                             const Scratch<Spec>& scratch) const {
    using Scalar = typename Lane::Scalar;
    const Real own = at.load(scratch.mixing[row & 3], 1);
    if (!step.mixes<Scalar>() || !at.any(own > 0)) return gain;
    const Water<Real> water = step.load(cell);
    const auto exchange = [&](int face, int east, int north, const Number& inverse_spacing) {
      Real share = min(own, at.load(scratch.mixing[(row + north) & 3], 1 + east)) *
                   (step.seconds.as<Scalar>() * square(inverse_spacing.as<Scalar>()));
      const Water<Real> other = step.load(cell, east + north * cells.pitch);
      if constexpr (Spec::barriers) share = select(parted(cell, face, water, other), 0, share);
      gain.x_momentum += share * (other.u - water.u);
      gain.y_momentum += share * (other.v - water.v);
    };
    exchange(0, -1, 0, cells.inverse_dx);
    exchange(1, 1, 0, cells.inverse_dx);
    exchange(2, 0, -1, cells.inverse_dy);
    exchange(3, 0, 1, cells.inverse_dy);
    return gain;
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
