#pragma once

#include "flood/kernels/step.hpp"
#include "flood/kernels/triangle_cells.hpp"

namespace fluvia::flood {

/// What the first half of a step on triangles hands to the second.
struct TrianglePrediction {
  Side<RealView> sides;  ///< Arrays of faces, each side in its own cell's frame.
  RealView pull;         ///< g h grad(level): a plane for x and one for y.
  RealView mixing;       ///< By face: the depth times the eddy viscosity times the nearness; or empty.
};

/// Reconstructs the water on the three sides of each triangle at the middle of the step.
struct TrianglePredict {
  static constexpr int faces = TriangleCells::faces;
  using Launch = Teams<TriangleCells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {};

  TriangleCells cells;
  Step step;
  TrianglePrediction out;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    const int tile = step.tiles.launched[team.index()];
    if (step.tiles.asleep(tile)) return;
    const auto cell = [&](const auto& column) { return column.at(cells.first_cell(tile) + column.first()); };
    for_each_lane_in_stages<typename Spec::Scalar, TriangleCells::columns>(
        team, [&](const auto& column) { return survey<Spec>(cell(column)); },
        [&](const auto& column, const auto& around) { return slopes(cell(column), around); },
        [&](const auto& column, const auto& slope) { predict<Spec>(cell(column), slope); });
  }

 private:
  template <class Real>
  using Slope = Array<Real, 2>;

  template <class Lane, class Real>
  FLUVIA_FN Slope<Real> limited(const Lane& cell, const Array<Real, faces>& differences, const Real& limit,
                                const Real& scale, Range<Real> bounds = {}) const {
    const Slope<Real> slope = cells.gradient(cell, differences);
    Range<Real> reached;
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      bounds.include(differences[face]);
      reached.include(cells.towards(cell, face, slope));
    }
    // Differences below this share of the depth or the speed pass unlimited, or else a steady flow would
    // never settle (Venkatakrishnan, J. Comput. Phys. 118 (1995) 120).
    constexpr ScalarOf<Real> ripple = 2e-3F;
    // The middle of a face may lie outside the triangle of the neighbours' centres, where even a plane leaves
    // their range. This slack lets a plane through, and vanishes at an extremum and beside a jump.
    // At an open boundary the gradient is one-sided, which is unstable unless the bounds are strict.
    const auto inner = min(min(cells.twin(cell, 0), cells.twin(cell, 1)), cells.twin(cell, 2)) >= -1;
    const Real slack = select(inner, max(min(bounds.high, -bounds.low), ripple * scale), 0);
    const Real factor = reached.factor_to_fit({limit * (bounds.low - slack), limit * (bounds.high + slack)});
    return {{factor * slope[0], factor * slope[1]}};
  }

  template <class Real>
  struct Surroundings {
    bool wet;  ///< Whether any lane is, and needs slopes.
    Water<Array<Real, faces>> rise;
    Real limit, shallowest, walled;
  };

  /// The differences to the neighbours. A dry one has no velocity to offer, nor a level above this one. One
  /// behind a crest that stands out of the water offers nothing.
  template <class Spec, class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Surroundings<Real> survey(const Lane& cell) const {
    const Water<Real> water = step.load(cell);
    cells.prefetch<1>(cell, step.from.depth, step.from.u, step.from.v, step.bed);
    if (!Spec::second_order || !cell.any(water.depth > dry_depth<Real>())) return {};
    Water<Array<Real, faces>> rise;
    Real steepest = 0;
    Real shallowest = water.depth;
    Real walled = 0;
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      cell.prefetch(cells.neighbours, face * cells.stored + TriangleCells::columns);
      cell.prefetch(cells.twins, face * cells.stored + TriangleCells::columns);
      const Real depth = cells.neighbour(cell, face, step.from.depth);
      const Real level = depth + cells.neighbour(cell, face, step.bed) - water.level;
      const auto wet = depth > dry_depth<Real>();
      rise.depth[face] = depth - water.depth;
      rise.level[face] = select(wet, level, min(level, 0));
      rise.u[face] = select(wet, cells.neighbour(cell, face, step.from.u) - water.u, 0);
      rise.v[face] = select(wet, cells.neighbour(cell, face, step.from.v) - water.v, 0);
      Real unevenness = abs(level);
      if (cells.crests.size != 0) {
        const auto apart = water.level + min(level, 0) < cells.crest(cell, face);
        const auto cut = [&](Real& difference) { difference = select(apart, 0, difference); };
        cut(rise.depth[face]);
        cut(rise.level[face]);
        cut(rise.u[face]);
        cut(rise.v[face]);
        cut(unevenness);
      }
      steepest = max(steepest, unevenness);
      shallowest = min(shallowest, depth);
      walled = max(walled, walled_depth(depth - water.depth, level));
    }
    return {true, rise, select(water.depth > dry_depth<Real>(), steepness_limit(water.depth, steepest), 0),
            shallowest, walled};
  }

  /// The limited slopes in x and y.
  template <class Lane, class Real>
  FLUVIA_FN Array<Water<Real>, 2> slopes(const Lane& cell, const Surroundings<Real>& around) const {
    if (!around.wet) return {{{0, 0, 0, 0}, {0, 0, 0, 0}}};
    cells.prefetch<faces>(cell, cells.weight_x, cells.weight_y, cells.normal_x, cells.normal_y, cells.reaches,
                          cells.bed_rises);
    cells.prefetch<1>(cell, cells.areas);
    const auto& [wet, rise, limit, shallowest, walled] = around;
    const Water<Real> water = step.load(cell);
    Slope<Real> depth = limited(cell, rise.depth, limit, water.depth);
    Slope<Real> level =
        limited(cell, rise.level, limit, water.depth, beyond(cell, rise, water.depth, shallowest));
    const Real speed = abs(water.u) + abs(water.v);
    Slope<Real> u = limited(cell, rise.u, limit, speed);
    Slope<Real> v = limited(cell, rise.v, limit, speed);
    if (cell.any(20 * walled > water.depth)) {
      const auto gravity = step.gravity.as<typename Lane::Scalar>();
      const Real share = walled / nonzero(water.depth);
      Real swift = swiftness(water.depth, water.u, water.v, share, gravity);
      FLUVIA_UNROLL
      for (int face = 0; face < faces; ++face) {
        swift = max(swift, swiftness(water.depth + rise.depth[face], water.u + rise.u[face],
                                     water.v + rise.v[face], share, gravity));
      }
      const Real kept = slopes_kept(water.depth, walled, swift);
      level = {{kept * level[0], kept * level[1]}};
      u = {{kept * u[0], kept * u[1]}};
      v = {{kept * v[0], kept * v[1]}};
    }
    follow_ground(cell, rise, water.depth, depth, level);
    return {{{depth[0], level[0], u[0], v[0]}, {depth[1], level[1], u[1], v[1]}}};
  }

  /// Lays the level parallel to the triangle's own bed in two cases. A film much thinner than the differences
  /// in level would be dammed by the steps that limited slopes leave between the beds. And down a slope,
  /// uniform flow should leave undisturbed. A lake has no `unevenness`, and stays flat.
  template <class Lane, class Real>
  FLUVIA_FN void follow_ground(const Lane& cell, const Water<Array<Real, faces>>& rise, const Real& depth,
                               Slope<Real>& depth_slope, Slope<Real>& level_slope) const {
    const Real unevenness = max(max(abs(rise.level[0]), abs(rise.level[1])), abs(rise.level[2]));
    const auto marker = min(min(cells.twin(cell, 0), cells.twin(cell, 1)), cells.twin(cell, 2));
    const auto wet = depth > dry_depth<Real>();
    // Water of decimetres is no film: tilting it on a steep bank would drive it up the slope.
    constexpr ScalarOf<Real> per_film_depth = 1 / 0.05F;
    const Real least = depth * (2 + depth * per_film_depth);
    if (!cell.any(wet && (unevenness > least || marker < -1))) return;
    const auto open =
        cell.gather(step.boundary_kinds, max(-1 - marker, 0)) == static_cast<int>(BoundaryKind::normal_flow);
    Real relief = 0;
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) relief = max(relief, abs(rise.level[face] - rise.depth[face]));
    Real share = unevenness / nonzero(least) - 1;
    share = select(open, max(share, 3 * unevenness / max(relief, dry_depth<Real>()) - 1), share);
    share = select(wet, clamp(share, 0, 1), 0);
    FLUVIA_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      depth_slope[axis] *= select(open, 1 - share, 1);
      const Real parallel = cells.of_face(cell, axis, cells.bed_slope) + depth_slope[axis];
      level_slope[axis] += share * (parallel - level_slope[axis]);
    }
  }

  /// The levels beyond the boundary, where the bed's slope carries on.
  template <class Lane, class Real>
  FLUVIA_FN Range<Real> beyond(const Lane& cell, const Water<Array<Real, faces>>& rise, const Real& depth,
                               const Real& shallowest) const {
    Range<Real> levels;
    if (!cell.any(min(min(cells.twin(cell, 0), cells.twin(cell, 1)), cells.twin(cell, 2)) < 0)) return levels;
    Array<Real, faces> bed;
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) bed[face] = rise.level[face] - rise.depth[face];
    const Slope<Real> slope = cells.gradient(cell, bed);
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      levels.include(select(cells.twin(cell, face) < 0 && shares_sheet(depth, shallowest),
                            2 * cells.towards(cell, face, slope), 0));
    }
    return levels;
  }

  template <class Spec, class Lane, class Real>
  FLUVIA_FN void predict(const Lane& cell, const Array<Water<Real>, 2>& slope) const {
    using Scalar = typename Lane::Scalar;
    const Scalar gravity = step.gravity.as<Scalar>();
    const Water<Real> water = step.load(cell);
    const auto wet = water.depth > dry_depth<Real>();
    const Real depth = select(wet, water.depth, 0);
    cells.prefetch<faces>(cell, out.sides.depth, out.sides.level, out.sides.normal, out.sides.tangential,
                          out.sides.allowance);
    cells.prefetch<2>(cell, out.pull);
    Water<Real> middle = water;
    Drag<Real> drag{1, 0};
    if (cell.any(wet)) {
      if (Spec::second_order)
        middle = drifted(water, slope[0], slope[1], step.seconds.as<Scalar>() / 2, gravity);
      drag = step.drag_on<Spec>(depth, step.resistance(cell, depth), middle.u, middle.v);
      middle.u *= drag.kept;
      middle.v *= drag.kept;
    }
    middle.depth = select(wet, middle.depth, 0);
    const Real celerity = sqrt(gravity * depth);
    const Real courant = step.seconds.as<Scalar>() * cells.courant_rate(cell, celerity, water.u, water.v);
    const Real budget = allowance_per_claim(depth, courant);
    // Limiters leave small steps all over a sloping bed. Below this share of the depth they dam nothing.
    constexpr Scalar harmless_step = 0.1F;
    Slope<Real> pull{{0, 0}};
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      const auto store = [&](const RealView& to, const Real& value) {
        cell.store(to.as<Scalar>(), value, face * cells.stored);
      };
      const Slope<Real> offset = cells.to_face(cell, face);
      Water<Real> change = slope[0] * offset[0] + slope[1] * offset[1];
      remove_false_dam(change, cells.of_face(cell, face, cells.bed_rises) + harmless_step * depth);
      const Water<Real> side = middle + change;
      const Real x = cells.of_face(cell, face, cells.normal_x);
      const Real y = cells.of_face(cell, face, cells.normal_y);
      store(out.sides.depth, max(side.depth, 0));
      store(out.sides.level, side.level);
      store(out.sides.normal, x * side.u + y * side.v);
      store(out.sides.tangential, x * side.v - y * side.u);
      const Real allowance = budget * claim(celerity, x * water.u + y * water.v);
      store(out.sides.allowance, allowance);
      if (out.mixing.size != 0) {
        const Real mixing = min(drag.mixing * cells.nearness(cell, face), room_to_mix(courant) * allowance);
        store(out.mixing, select(water.level > cells.crest(cell, face), mixing, 0));
      }
      // Over a flat bed, this is the pressure on the face less that at the centre, so momentum is conserved.
      const Real push = gravity / 2 * max(side.depth + middle.depth, 0) * change.level *
                        cells.of_face(cell, face, cells.reaches);
      pull[0] += x * push;
      pull[1] += y * push;
    }
    cell.store(out.pull.as<Scalar>(), pull[0]);
    cell.store(out.pull.as<Scalar>(), pull[1], cells.stored);
  }
};

/// Ends a step on triangles. Both cells of a face work out its flux, which costs less than storing it and
/// gathering it again.
struct TriangleUpdate {
  using Launch = Teams<TriangleCells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {
    ColumnTallies<typename Spec::Scalar, Tally::count, TriangleCells::columns> tallies;
    Gain<Array<typename Spec::Scalar, TriangleCells::columns>>
        loss;  ///< In a second, through the faces so far.
  };

  TriangleCells cells;
  Step step;
  TrianglePrediction in;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& scratch) const {
    using Scalar = typename Spec::Scalar;
    const int tile = step.tiles.launched[team.index()];
    if (step.tiles.asleep(tile)) return;
    auto& tallies = scratch.tallies;
    tallies.clear(team);
    const int first = cells.first_cell(tile);
    const auto cell = [&](const auto& column) { return column.at(first + column.first()); };
    for (int face = 0; face < TriangleCells::faces; ++face) {
      for_each_lane_in_stages<Scalar, TriangleCells::columns>(
          team, [&](const auto& column) { return opposite(cell(column), face); },
          [&](const auto& column, const auto& right) {
            cross<Spec>(cell(column), column, face, right, scratch);
          });
    }
    step.finish<Scalar, TriangleCells::columns>(
        team, first, [&](const auto& column) { return gain(cell(column), column, scratch.loss); },
        [&](const auto& column, const auto&... flow) { return cells.courant_rate(cell(column), flow...); },
        [&](const auto& column, const auto& rate) { tallies.maximize(column, Tally::rate, rate); });
    const View<Scalar> totals = step.tiles.tallies.as<Scalar>();
    tallies.write(team, Tally::inflow, totals, tile, step.tiles.awake.size);
    team.once([&] { step.tiles.wet[tile] = totals[tile] > 0 ? Wet::anywhere : 0; });
  }

 private:
  /// The neighbour's side of a face, in this cell's frame.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Side<Real> opposite(const Lane& cell, int face) const {
    const auto other = [&](const RealView& values) { return cells.across(cell, face, values); };
    const Real marker = convert<typename Lane::Scalar>(cells.twin(cell, face));
    const Side<RealView>& sides = in.sides;
    return {select(marker < 0, marker, other(sides.depth)), other(sides.level), -other(sides.normal),
            -other(sides.tangential), other(sides.allowance)};
  }

  /// Adds the flux through a face to the losses.
  template <class Spec, class Lane, class Real>
  FLUVIA_FN void cross(const Lane& cell, const Lane& column, int face, const Side<Real>& right,
                       Scratch<Spec>& scratch) const {
    const Side<RealView>& sides = in.sides;
    const Lane entry = cell.at(cell.first() + face * cells.stored);
    cells.prefetch<1>(entry, sides.depth, sides.level, sides.normal, sides.tangential, sides.allowance,
                      cells.reaches, cells.normal_x, cells.normal_y);
    entry.prefetch(cells.twins, TriangleCells::columns);
    const auto own = [&](const RealView& values) { return cells.of_face(cell, face, values); };
    const Side<Real> left{own(sides.depth), own(sides.level), own(sides.normal), own(sides.tangential),
                          own(sides.allowance)};
    const Real reach = own(cells.reaches);
    const Flux<Real> flux =
        step.flux<Spec>(cell, left, right, cells.crest(cell, face), entry.first(), [&](const Real& leaving) {
          tally_boundary(scratch.tallies, column, leaving * reach * cells.area(cell));
        });
    const auto add = [&](auto& loss, const Real& value) {
      column.store(loss, (face == 0 ? Real(0) : column.load(loss)) + reach * value);
    };
    add(scratch.loss.depth, flux.mass);
    Real x = own(cells.normal_x) * flux.left - own(cells.normal_y) * flux.tangential;
    Real y = own(cells.normal_y) * flux.left + own(cells.normal_x) * flux.tangential;
    if (in.mixing.size != 0 && cell.any(own(in.mixing) > 0)) {
      const Real mixing = min(own(in.mixing), cells.across(cell, face, in.mixing));
      const Water<Real> water = step.load(cell);
      x += mixing * (water.u - cells.neighbour(cell, face, step.from.u));
      y += mixing * (water.v - cells.neighbour(cell, face, step.from.v));
    }
    add(scratch.loss.x_momentum, x);
    add(scratch.loss.y_momentum, y);
    if (cells.discharges.size != 0) entry.store(cells.discharges.as<typename Lane::Scalar>(), flux.mass);
  }

  template <class Lane, class Losses, class Real = typename Lane::Real>
  FLUVIA_FN Gain<Real> gain(const Lane& cell, const Lane& column, const Losses& loss) const {
    cells.prefetch<2>(cell, in.pull);
    step.prefetch(cell, TriangleCells::columns, TriangleCells::columns);
    const auto back = -step.seconds.as<typename Lane::Scalar>();
    return {back * column.load(loss.depth),
            back * (column.load(loss.x_momentum) + cells.of_face(cell, 0, in.pull)),
            back * (column.load(loss.y_momentum) + cells.of_face(cell, 1, in.pull))};
  }
};

}  // namespace fluvia::flood
