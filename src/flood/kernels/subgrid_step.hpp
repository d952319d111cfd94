#pragma once

#include "flood/kernels/raster_cells.hpp"
#include "flood/kernels/step.hpp"
#include "flood/physics/subgrid.hpp"

// A step of a raster whose cells are wider than the DEM's. A cell holds a volume, as its mean depth, and its
// bed is its lowest point. Velocities lie on the faces, so that a channel narrower than a cell keeps its
// conveyance at any angle (Casulli, Int. J. Numer. Meth. Fluids 60, 2009). Every array of faces has a plane
// for the cells' west faces and one for their south faces.

namespace fluvia::flood {

struct SubgridState {
  RasterCells cells;
  Step step;
  RealView velocities;  ///< By face. They and the discharges last from step to step.
  RealView trials;      ///< By face: the new velocity, if the cell upstream has the water for it.

  RealView heights;      ///< For each cell, the level above its bed at each knot.
  RealView last_depths;  ///< For each cell, the mean depth at the last knot.
  RealView covers;       ///< For each cell, its ground's area over its own.
  RealView sills;        ///< For each face, its lowest point.
  RealView spans;        ///< For each face, the height of its last knot above that.
  RealView sections;     ///< For each face, a `Section` at each knot.

  template <class Lane, class Real>
  FLUVIA_FN Pool<Real> pool(const Lane& cell, const Real& depth, int offset = 0) const {
    using Scalar = typename Lane::Scalar;
    const auto first = (cell.index() + offset) * Knots::count;
    return pool_of(max(depth, 0), nonzero(cell.load(last_depths.as<Scalar>(), offset)),
                   [&](const auto& knot) -> Real { return cell.gather(heights.as<Scalar>(), first + knot); });
  }

  template <class Lane, class Real>
  FLUVIA_FN Section<Real> section(const Lane& face, const Real& height) const {
    using Scalar = typename Lane::Scalar;
    constexpr int numbers = Section<Real>::numbers;
    const Real share = max(height, 0) / nonzero(face.load(spans.as<Scalar>()));
    const auto k = Knots::below_face(share);
    const Real lower = Knots::of_face(convert<Scalar>(k));
    const Real weight = (share - lower) / (Knots::of_face(convert<Scalar>(k + 1)) - lower);
    const auto first = (face.index() * Knots::count + k) * numbers;
    const auto item = [&](int column) -> Real {
      const Real low = face.gather(sections.as<Scalar>(), first + column);
      return low + weight * (face.gather(sections.as<Scalar>(), first + (numbers + column)) - low);
    };
    return {item(0), item(1), item(2)};
  }

  FLUVIA_FN int stride(int axis) const { return axis == 0 ? 1 : cells.pitch; }

  template <class Scalar>
  FLUVIA_FN Scalar inverse_spacing(int axis) const {
    return axis == 0 ? cells.inverse_dx.as<Scalar>() : cells.inverse_dy.as<Scalar>();
  }

  /// Calls `f(cell, column)` for the cells of a team's tile.
  template <class Scalar, class Team, class F>
  FLUVIA_FN void for_each_cell(const Team& team, const F& f) const {
    const int first = cells.first_cell(step.tiles.launched[team.index()]);
    for (int row = 0; row < RasterCells::rows; ++row) {
      for_each_lane_in_stages<Scalar, RasterCells::columns>(team, [&](const auto& column) {
        f(column.at(first + row * cells.pitch + column.first()), column);
      });
    }
  }
};

/// The mean of velocities by the size of their discharges, in which a dry face has no say.
template <class Real>
struct MeanVelocity {
  Real sum = 0;
  Real weight = 0;

  FLUVIA_FN void add(const Real& velocity, const Real& discharge) {
    sum += abs(discharge) * velocity;
    weight += abs(discharge);
  }
  FLUVIA_FN Real value() const { return sum / nonzero(weight); }
};

/// The first half of the step: the momentum of each face, with implicit friction.
struct AccelerateFaces {
  using Launch = Teams<RasterCells::team, Work::uneven>;
  template <class Spec>
  struct Scratch {};
  SubgridState with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>&) const {
    FLUVIA_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      with.for_each_cell<typename Spec::Scalar>(
          team, [&](const auto& cell, const auto&) { accelerate(cell, axis); });
    }
  }

 private:
  /// The water on one side of a face.
  template <class Real>
  struct Shore {
    Real depth;  ///< The mean, or the marker of a boundary.
    Real level;
    Real wet;
  };

  /// What passed a face in the last step.
  template <class Real>
  struct FaceFlow {
    Real velocity;
    Real discharge;

    FLUVIA_FN Real area() const { return abs(discharge) / nonzero(abs(velocity)); }
  };

  /// What the flow brings to a face in a second: `rate` times its own velocity is replaced by `momentum`.
  template <class Real>
  struct Advection {
    Real rate;
    Real momentum;
  };

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Shore<Real> shore(const Lane& cell, const Real& depth, int offset) const {
    const Pool<Real> pool = with.pool(cell, depth, offset);
    return {depth, cell.load(with.step.bed.as<typename Lane::Scalar>(), offset) + pool.height,
            select(depth < 0, 1, pool.wet)};
  }

  /// The velocity along a face, from the four faces that meet its ends.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real crossflow(const Lane& cell, int axis) const {
    using Scalar = typename Lane::Scalar;
    MeanVelocity<Real> mean;
    FLUVIA_UNROLL
    for (int k = 0; k < 4; ++k) {
      const int at =
          (1 - axis) * with.cells.stored - k % 2 * with.stride(axis) + k / 2 * with.stride(1 - axis);
      mean.add(cell.load(with.velocities.as<Scalar>(), at),
               cell.load(with.cells.discharges.as<Scalar>(), at));
    }
    return mean.value();
  }

  /// Water keeps its energy as it speeds up, and its momentum as it slows (Stelling and Duinmeijer, Int. J.
  /// Numer. Meth. Fluids 43, 2003). A face upstream counts by its wet area over this one's. So a channel
  /// loses no head where it passes from one row of cells to the next, and slow water that joins a jet does.
  template <class Lane, class Real>
  FLUVIA_FN Advection<Real> advection(const Lane& face, int axis, const Real& along, const Real& area) const {
    using Scalar = typename Lane::Scalar;
    const auto upstream = [&](const Real& carrier, int stride) -> FaceFlow<Real> {
      const FaceFlow<Real> back = last_flow(face, -stride);
      const FaceFlow<Real> front = last_flow(face, stride);
      return {select(carrier > 0, back.velocity, front.velocity),
              select(carrier > 0, back.discharge, front.discharge)};
    };
    const auto weight = [&](const FaceFlow<Real>& other) { return min(other.area(), area) / nonzero(area); };
    const FaceFlow<Real> own = last_flow(face, 0);
    const FaceFlow<Real> behind = upstream(own.velocity, with.stride(axis));
    const FaceFlow<Real> beside = upstream(along, with.stride(1 - axis));
    const Real speeding = weight(behind) * abs(own.velocity + behind.velocity) / 2;
    const Real slowing =
        min(abs(behind.discharge), abs(behind.discharge + own.discharge) / 2) / nonzero(area);
    const Real lengthwise = select(abs(behind.velocity) > abs(own.velocity), slowing, speeding) *
                            with.inverse_spacing<Scalar>(axis);
    const Real sideways = weight(beside) * abs(along) * with.inverse_spacing<Scalar>(1 - axis);
    return {lengthwise + sideways, lengthwise * behind.velocity + sideways * beside.velocity};
  }

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN FaceFlow<Real> last_flow(const Lane& face, int offset) const {
    using Scalar = typename Lane::Scalar;
    return {face.load(with.velocities.as<Scalar>(), offset),
            face.load(with.cells.discharges.as<Scalar>(), offset)};
  }

  template <class Lane>
  FLUVIA_FN void accelerate(const Lane& cell, int axis) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Step& step = with.step;
    const int back = -with.stride(axis);
    const Lane face = cell.at(cell.first() + axis * with.cells.stored);
    const Real left_depth = cell.load(step.from.depth.as<Scalar>(), back);
    const Real right_depth = cell.load(step.from.depth.as<Scalar>());
    const Real marker = min(left_depth, right_depth);
    const Real sill = face.load(with.sills.as<Scalar>());
    const auto passable = sill < -no_crest<Real>();
    if (!cell.any(passable && (max(left_depth, right_depth) > dry_depth<Real>() || marker < 0))) {
      face.store(with.trials.as<Scalar>(), Real(0));
      face.store(with.cells.openings.as<Scalar>(), Real(0));
      return;
    }
    Shore<Real> left = shore(cell, left_depth, back);
    Shore<Real> right = shore(cell, right_depth, 0);
    const auto slot = slot_of(select(passable, marker, 0));
    const bool bounded = cell.any(slot > 0);
    FaceCondition<Real, Mutable<decltype(slot)>> condition{0 * slot, 0, 0};
    if (bounded) {
      condition = {cell.gather(step.boundary_kinds, slot),
                   cell.gather(step.boundary_values.as<Scalar>(), slot), 0};
      const Real beyond = level_beyond(condition, select(left_depth < 0, right.level, left.level), sill);
      left.level = select(left_depth < 0, beyond, left.level);
      right.level = select(right_depth < 0, beyond, right.level);
    }

    const Scalar seconds = step.seconds.as<Scalar>();
    const Scalar gravity = step.gravity.as<Scalar>();
    const Real old = face.load(with.velocities.as<Scalar>());
    const auto rightward = select(old != 0, old, left.level - right.level) > 0;
    const Real level = select(rightward, left.level, right.level);
    const auto upstream = [&](const RealView& values) -> Real {
      return select(rightward, cell.load(values.as<Scalar>(), back), cell.load(values.as<Scalar>()));
    };
    const Real supply = select(rightward, left_depth, right_depth);
    Section<Real> wet = with.section(face, select(supply < 0 || supply > dry_depth<Real>(), level - sill, 0));
    const Real normal = upstream(axis == 0 ? step.from.u : step.from.v);
    const Real tangential = upstream(axis == 0 ? step.from.v : step.from.u);
    // Water cannot leave a cell faster than critically, unless it came in so.
    const Real energy = wet.depth + (square(normal) + square(tangential)) / (2 * gravity);
    Real fastest = critical_discharge(energy, gravity) / nonzero(wet.depth);
    fastest = select(supply < 0, sqrt(gravity * wet.depth), fastest);
    const Real friction = manning_resistance(wet.ease, Real(gravity));
    Real resistance = friction;
    if (step.barriers.rows.size != 0) {
      if (const auto row = face.load(step.barriers.rows); face.any(row > 0)) {
        const Barrier<Real> barrier = step.barriers.at(face, row);
        // A cell's own velocity has that over the crest in it, so the approach follows from the discharge.
        const Real across = max(barrier.across, Scalar(0.3));
        const Real approach =
            abs(last_flow(face, 0).discharge) / nonzero(across * (level - upstream(step.bed)));
        const Overflow<Real> over = overflow(barrier, level, sill, approach, gravity);
        wet.area = select(barrier.efficiency > 0, min(wet.area, over.depth), wet.area);
        fastest = select(barrier.efficiency > 0, over.most / nonzero(wet.area), fastest);
        // The loss goes with the square of this face's own velocity, and friction with that of the whole.
        resistance +=
            bridge_loss(barrier, level, wet.depth) * across * (with.inverse_spacing<Scalar>(axis) / 2);
      }
    }

    const Real nearness = select(marker < 0, Real(2), Real(1)) * with.inverse_spacing<Scalar>(axis);
    // A cell with a small wet area would slosh faster than the step allows. Its faces get the inertia to
    // prevent that, which leaves steady flow as it is.
    const Real stiffness = gravity * wet.area * nearness * with.inverse_spacing<Scalar>(axis);
    const Real inertia = max(Scalar(2.5) * square(seconds) * stiffness / min(left.wet, right.wet), 1);
    const Real along = crossflow(cell, axis);
    const Advection<Real> brought = advection(face, axis, along, wet.area);
    const Real pull = gravity * (left.level - right.level) * nearness;
    const Real time = seconds / (inertia + seconds * brought.rate);
    const Real unhindered = old + time * (pull + brought.momentum - brought.rate * old);
    const Real unhindered_along = along * (1 + time * resistance * sqrt(square(old) + square(along)));
    const Real speed = sqrt(square(unhindered) + square(unhindered_along));
    Real velocity = clamp(unhindered * friction_factor(time * resistance, speed), -fastest, fastest);
    if (bounded) {
      const Real outward = select(left_depth < 0, Real(-1), Real(1));
      velocity = outward * leaving(condition, outward * velocity, along, friction, wet);
    }
    const auto flows = passable && wet.area > dry_depth<Real>() * Scalar(1e-3);
    face.store(with.trials.as<Scalar>(), select(flows, velocity, 0));
    face.store(with.cells.openings.as<Scalar>(), select(flows, wet.area, 0));
  }

  template <class Real, class Int>
  FLUVIA_FN static Real level_beyond(const FaceCondition<Real, Int>& condition, const Real& inner,
                                     const Real& sill) {
    const auto held = condition.is(BoundaryKind::level) || condition.is(BoundaryKind::outflow);
    const Real level = select(condition.is(BoundaryKind::depth), sill + condition.value, inner);
    return select(held, max(condition.value, sill), level);
  }

  /// The outward velocity under a boundary's condition. A discharge also opens the section that it needs.
  template <class Real, class Int>
  FLUVIA_FN Real leaving(const FaceCondition<Real, Int>& condition, const Real& unhindered, const Real& along,
                         const Real& friction, Section<Real>& wet) const {
    const auto gravity = with.step.gravity.as<ScalarOf<Real>>();
    const auto fed = condition.is(BoundaryKind::discharge);
    const auto sloping = condition.is(BoundaryKind::normal_flow);
    const Real entering = select(fed, condition.value, 0);
    const Real critical_depth = 1 / inverse_cube_root(nonzero(square(entering) / gravity));
    wet.area = select(fed, max(wet.area, critical_depth), wet.area);
    Real velocity = select(condition.is(BoundaryKind::outflow), max(unhindered, 0), unhindered);
    velocity = select(fed, -entering / nonzero(wet.area), velocity);
    return select(sloping, balanced_speed(select(sloping, gravity * condition.value / friction, 0), along),
                  velocity);
  }
};

/// The second half: each cell's volume. A cell that would give more than it holds gives less through all its
/// faces alike.
struct FillCells {
  using Launch = Teams<RasterCells::team, Work::uneven>;
  template <class Spec>
  using Scratch = ColumnTallies<typename Spec::Scalar, Tally::count, RasterCells::columns>;
  SubgridState with;

  template <class Spec, class Team>
  FLUVIA_FN void run(const Team& team, Scratch<Spec>& tallies) const {
    using Scalar = typename Spec::Scalar;
    const Tiles& tiles = with.step.tiles;
    tallies.clear(team);
    with.for_each_cell<Scalar>(team,
                               [&](const auto& cell, const auto& column) { fill(cell, column, tallies); });
    tallies.write(team, Tally::inflow, tiles.tallies.as<Scalar>(), tiles.launched[team.index()],
                  tiles.awake.size);
  }

 private:
  template <class Lane>
  FLUVIA_FN auto trial_discharge(const Lane& cell, int face) const {
    return with.cells.shared(cell, face, with.trials) * with.cells.shared(cell, face, with.cells.openings);
  }

  /// The depth that a cell's faces would take from it in a second.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real asked_of(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    Real asked = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      asked += (max(-trial_discharge(cell, 2 * axis), 0) + max(trial_discharge(cell, 2 * axis + 1), 0)) *
               with.inverse_spacing<Scalar>(axis);
    }
    return asked;
  }

  /// The share of what its faces ask for that a cell can give.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real affordable(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    const Real depth = cell.load(with.step.from.depth.as<Scalar>());
    const Real share = min(allowance_per_claim(depth, asked_of(cell) * with.step.seconds.as<Scalar>()), 1);
    return select(depth < 0, 1, select(depth > dry_depth<Real>(), share, 0));
  }

  /// Settles the flow through the two faces of one axis. Returns the depth that it adds in a second.
  template <class Lane, class Real, class Tallies>
  FLUVIA_FN Real exchange(const Lane& cell, const Lane& column, int axis, const Real& own_share,
                          Real& velocity, Tallies& tallies) const {
    using Scalar = typename Lane::Scalar;
    const RasterCells& cells = with.cells;
    const int stride = with.stride(axis);
    const Real behind = trial_discharge(cell, 2 * axis);
    const Real ahead = trial_discharge(cell, 2 * axis + 1);
    const Real behind_share = select(behind > 0, affordable(cell.at(cell.first() - stride)), own_share);
    const Real ahead_share = select(ahead < 0, affordable(cell.at(cell.first() + stride)), own_share);
    const Real entering = behind_share * behind;
    const Real leaving = ahead_share * ahead;
    const Real behind_velocity = behind_share * cells.shared(cell, 2 * axis, with.trials);
    cell.store(cells.discharges.as<Scalar>(), entering, axis * cells.stored);
    cell.store(with.velocities.as<Scalar>(), behind_velocity, axis * cells.stored);
    MeanVelocity<Real> mean;
    mean.add(behind_velocity, entering);
    mean.add(ahead_share * cells.shared(cell, 2 * axis + 1, with.trials), leaving);
    velocity = mean.value();
    const View<Scalar> depths = with.step.from.depth.as<Scalar>();
    const Real lost =
        select(cell.load(depths) < 0, entering, select(cell.load(depths, -stride) < 0, -entering, 0));
    tally_boundary(tallies, column, lost / with.inverse_spacing<Scalar>(1 - axis));
    return (entering - leaving) * with.inverse_spacing<Scalar>(axis);
  }

  /// A step lets no wave cross a cell. Nor may it empty a small pool that water runs through, as rain does on
  /// a slope, or the flow would depend on the step. A pool counts as at least an eighth of its cell long.
  template <class Lane, class Real>
  FLUVIA_FN Real courant_rate(const Lane& cell, const Real& depth, const Real& height, const Real& u,
                              const Real& v) const {
    using Scalar = typename Lane::Scalar;
    constexpr int pools_in_a_cell = 8;
    const Scalar per_x = with.inverse_spacing<Scalar>(0);
    const Scalar per_y = with.inverse_spacing<Scalar>(1);
    const Real crossing = abs(u) * per_x + abs(v) * per_y;
    const Real waves = crossing + sqrt(with.step.gravity.as<Scalar>() * height) * (per_x + per_y);
    return max(waves, min(asked_of(cell) / nonzero(depth), pools_in_a_cell * crossing));
  }

  template <class Lane, class Tallies>
  FLUVIA_FN void fill(const Lane& cell, const Lane& column, Tallies& tallies) const {
    using Real = typename Lane::Real;
    using Scalar = typename Lane::Scalar;
    const Step& step = with.step;
    const RasterCells& cells = with.cells;
    const Real before = cell.load(step.from.depth.as<Scalar>());
    Real open = step.rain_on(cell);
    FLUVIA_UNROLL
    for (int face = 0; face < RasterCells::faces; ++face) open += cells.shared(cell, face, cells.openings);
    if (!cell.any(before > dry_depth<Real>() || open != 0)) {
      FLUVIA_UNROLL
      for (int axis = 0; axis < 2; ++axis) {
        cell.store(cells.discharges.as<Scalar>(), Real(0), axis * cells.stored);
        cell.store(with.velocities.as<Scalar>(), Real(0), axis * cells.stored);
      }
      step.store(cell, before, Real(0), Real(0));
      return;
    }
    const Real own_share = affordable(cell);
    Real u = 0;
    Real v = 0;
    const Real rise = exchange(cell, column, 0, own_share, u, tallies);
    const Real gain = step.seconds.as<Scalar>() * (rise + exchange(cell, column, 1, own_share, v, tallies));
    Real depth = select(before < 0, before, before + gain + step.rain_on(cell));
    if (step.soaks()) {
      const Real cover = cell.load(with.covers.as<Scalar>());
      const Real reached = select(step.rain_on(cell) > 0, cover, with.pool(cell, depth).wet);
      depth -= step.soak(cell, depth, select(depth > 0, reached, 1));
    }
    const auto still = depth <= dry_depth<Real>();
    u = select(still, 0, u);
    v = select(still, 0, v);
    step.store(cell, depth, u, v);
    const Real height = select(still, 0, with.pool(cell, depth).height);
    const Real speed = sqrt(square(u) + square(v));
    step.record(cell, height, u, v, speed);
    const Real rate = courant_rate(cell, depth, height, u, v);
    tallies.maximize(column, Tally::rate, min(rate + 0 * depth, infinity<Scalar>()));
  }
};

}  // namespace fluvia::flood
