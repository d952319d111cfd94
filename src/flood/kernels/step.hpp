#pragma once

#include "flood/kernels/tiles.hpp"
#include "flood/physics/barrier.hpp"
#include "flood/physics/boundary.hpp"
#include "flood/physics/infiltration.hpp"
#include "flood/physics/reconstruction.hpp"
#include "flood/physics/riemann.hpp"
#include "kernel/stages.hpp"

// The parts of a MUSCL-Hancock step that rasters and triangles share. A cell outside the terrain holds
// -1 - s in place of its depth, where s is the slot of the boundary condition on its faces.

namespace fluvia::flood {

struct Flow {
  RealView depth;
  RealView u;
  RealView v;
};

template <class Real>
FLUVIA_FN auto slot_of(const Real& depth) {
  return convert<int>(max(-1 - depth, 0));
}

template <class Mask, class Real>
FLUVIA_FN Side<Real> either(const Mask& first, const Side<Real>& a, const Side<Real>& b) {
  return {select(first, a.depth, b.depth), select(first, a.level, b.level), select(first, a.normal, b.normal),
          select(first, a.tangential, b.tangential), select(first, a.allowance, b.allowance)};
}

/// What the fluxes of a step add to a cell, per unit area.
template <class Real>
struct Gain {
  Real depth;
  Real x_momentum;
  Real y_momentum;
};

/// What the bed does to a cell in the first half of a step.
template <class Real>
struct Drag {
  Real kept;    ///< The share of the velocity that is left.
  Real mixing;  ///< The depth times the eddy viscosity.
};

/// The levees and bridges. Both views are empty unless `Spec::barriers` is set.
struct Barriers {
  View<const int> rows;  ///< By face, as the discharges are stored. Row 0 is a face without any.
  RealView table;

  template <class Lane, class Row, class Real = typename Lane::Real>
  FLUVIA_FN Barrier<Real> at(const Lane& lane, const Row& row) const {
    const auto item = [&](int k) -> Real {
      return lane.gather(table.as<typename Lane::Scalar>(), row * Barrier<Real>::numbers + k);
    };
    return {item(0), item(1), item(2), item(3), item(4), item(5), item(6), item(7), item(8), item(9)};
  }
};

/// All that a step takes besides geometry. An empty view switches its feature off.
struct Step {
  Flow from;
  Flow to;
  RealView bed;
  Tiles tiles;
  Number seconds;
  Number gravity;

  View<const int> boundary_kinds;  ///< By slot.
  RealView boundary_values;
  RealView boundary_speeds;
  Barriers barriers;

  Number drag;  ///< g n², where there is no map of it.
  RealView drag_map;
  Number mixing;  ///< The eddy viscosity over the depth and the friction velocity; 0 without friction.
  Number rain;    ///< The depth that falls in this step, times the pattern if there is one.
  RealView rain_pattern;

  InfiltrationLaw law;
  View<const int> soil;
  RealView soil_table;  ///< Three numbers for each soil.
  RealView infiltrated;
  RealView wet_time;  ///< Under Horton's law, the time that ponded water would have needed for what went in.
  RealView fallen;    ///< Under a curve number, the rain so far.

  RealView max_depth;
  RealView max_speed;
  RealView max_hazard;
  RealView arrival;   ///< Negative until the water comes.
  RealView duration;  ///< How long the water has been over the depth of arrival.
  RealView peak_u;    ///< The velocity at the greatest speed.
  RealView peak_v;
  Number end_time;
  Number arrival_depth;
  Number flooded_depth;  ///< Speeds in less water are not recorded.

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Water<Real> load(const Lane& cell, int offset = 0) const {
    using Scalar = typename Lane::Scalar;
    const Real depth = cell.load(from.depth.as<Scalar>(), offset);
    return {depth, depth + cell.load(bed.as<Scalar>(), offset), cell.load(from.u.as<Scalar>(), offset),
            cell.load(from.v.as<Scalar>(), offset)};
  }

  /// Fetches ahead the water of one cell and what `finish` writes for another.
  template <class Lane>
  FLUVIA_FN void prefetch(const Lane& cell, int read, int finished) const {
    const auto fetch = [&](int offset, const auto&... arrays) {
      (cell.prefetch(arrays.template as<typename Lane::Scalar>(), offset), ...);
    };
    fetch(read, from.depth, from.u, from.v, bed);
    fetch(finished, to.depth, to.u, to.v, max_depth, max_speed, max_hazard);
  }

  template <class Scalar>
  FLUVIA_FN bool mixes() const {
    return mixing.as<Scalar>() > 0;
  }

  template <class Lane, class Real>
  FLUVIA_FN Real resistance(const Lane& cell, const Real& depth) const {
    return has_friction<typename Lane::Scalar>() ? manning_resistance(depth, drag_of(cell)) : Real(0);
  }

  /// `depth` is 0 where the cell is dry.
  template <class Spec, class Real>
  FLUVIA_FN Drag<Real> drag_on(const Real& depth, const Real& resistance, const Real& u,
                               const Real& v) const {
    using Scalar = ScalarOf<Real>;
    if (!has_friction<Scalar>()) return {1, 0};
    const Real speed = sqrt(square(u) + square(v));
    const Real kept = Spec::second_order ? friction_factor(seconds.as<Scalar>() / 2 * resistance, speed) : 1;
    return {kept, depth * eddy_viscosity(depth, kept * speed, resistance, mixing.as<Scalar>())};
  }

  /// The flux through faces of which any may lie on the boundary. `first_face` is the first one's entry in an
  /// array of faces, and `tally` gets what leaves the terrain.
  template <class Spec, class Lane, class Real, class Crest, class Leaving>
  FLUVIA_FN Flux<Real> flux(const Lane& lane, Side<Real> left, Side<Real> right, const Crest& crest,
                            int first_face, Leaving&& tally) const {
    const bool bounded = lane.any(min(left.depth, right.depth) < 0);
    Real outward = 0;
    if (bounded) {
      if (!lane.any(max(left.depth, right.depth) >= 0)) return {0, 0, 0, 0};
      outward = impose_boundary(lane, left, right);
    } else if (!lane.any(left.depth + right.depth > 0)) {
      return {0, 0, 0, 0};
    }
    const Flux<Real> result = solve<Spec>(lane.at(first_face), left, right, crest);
    if (bounded) tally(outward * result.mass);
    return result;
  }

  /// Ends the step of `count` cells from `first` on: adds `gain(column)`, rain, friction and infiltration,
  /// and keeps the records. `rate(column, celerity, u, v)` is the Courant rate, and `done(column, rate)` is
  /// told it, or 0 where the cell is dry.
  template <class Scalar, int count, class Team, class Gains, class Rate, class Done>
  FLUVIA_FN void finish(const Team& team, int first, const Gains& gain, const Rate& rate,
                        const Done& done) const {
    const auto cell = [&](const auto& column) { return column.at(first + column.first()); };
    for_each_lane_in_stages<Scalar, count>(
        team, [&](const auto& column) { return moved(cell(column), gain(column)); },
        [&](const auto& column, auto water) {
          if (water.stirred) water.speed = sqrt(square(water.u) + square(water.v));
          if (water.stirred) water.friction = resistance(cell(column), water.depth);
          return water;
        },
        [&](const auto&, auto water) {
          const bool slowed = water.stirred && has_friction<Scalar>();
          water.friction = slowed ? friction_factor(seconds.as<Scalar>() * water.friction, water.speed) : 1;
          return water;
        },
        [&](const auto& column, const auto& water) {
          done(column,
               settle(cell(column), water, [&](const auto&... flow) { return rate(column, flow...); }));
        });
  }

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real rain_on(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    if (rain_pattern.size == 0) return rain.as<Scalar>();
    return rain.as<Scalar>() * cell.load(rain_pattern.as<Scalar>());
  }

  template <class Lane, class Real>
  FLUVIA_FN void store(const Lane& cell, const Real& depth, const Real& u, const Real& v) const {
    using Scalar = typename Lane::Scalar;
    cell.store(to.depth.as<Scalar>(), depth);
    cell.store(to.u.as<Scalar>(), u);
    cell.store(to.v.as<Scalar>(), v);
  }

  FLUVIA_FN bool soaks() const { return law != InfiltrationLaw::none || wet_time.size != 0; }

  /// Returns the depth that infiltrates, where water or rain reaches a `share` of the cell.
  template <class Lane, class Real>
  FLUVIA_FN Real soak(const Lane& cell, const Real& depth, const Real& share) const {
    using Scalar = typename Lane::Scalar;
    const auto wet = depth > dry_depth<Real>() || (depth > 0 && rain_on(cell) > 0);
    const Scalar step = seconds.as<Scalar>();
    const Real time = wet_time.size != 0 ? cell.load(wet_time.as<Scalar>()) : Real(0);
    const auto wind_clock = [&](const Real& seconds_on) {
      if (wet_time.size != 0) cell.store(wet_time.as<Scalar>(), time + select(wet, seconds_on, 0));
    };
    if (law != InfiltrationLaw::horton) wind_clock(Real(step));
    if (law == InfiltrationLaw::none) return 0;
    const auto parameter = [&](int k) -> Real {
      if (soil.size == 0) return soil_table.as<Scalar>()[k];
      return cell.gather(soil_table.as<Scalar>(), 3 * cell.load(soil) + k);
    };
    const Real so_far = cell.load(infiltrated.as<Scalar>());
    Real capacity = 0;
    if (law == InfiltrationLaw::horton) {
      capacity = horton_capacity(parameter(0), parameter(1), parameter(2), time, step);
    } else if (law == InfiltrationLaw::green_ampt) {
      capacity = green_ampt_capacity(parameter(0), parameter(1), so_far / share, step);
    } else {
      const Real before = cell.load(fallen.as<Scalar>());
      const Real after = before + rain_on(cell) / share;
      cell.store(fallen.as<Scalar>(), after);
      const Real runoff =
          curve_number_runoff(after, parameter(0)) - curve_number_runoff(before, parameter(0));
      capacity = max(after - before - runoff, 0);
    }
    const Real taken = select(wet, min(share * capacity, depth), 0);
    cell.store(infiltrated.as<Scalar>(), so_far + taken);
    if (law == InfiltrationLaw::horton)
      wind_clock(horton_time_used(parameter(0), parameter(2), taken / share, capacity, step));
    return taken;
  }

  template <class Lane, class Real>
  FLUVIA_FN void record(const Lane& cell, const Real& depth, const Real& u, const Real& v,
                        const Real& speed) const {
    using Scalar = typename Lane::Scalar;
    const auto raise = [&](const RealView& peaks, const Real& value) {
      cell.store(peaks.as<Scalar>(), max(cell.load(peaks.as<Scalar>()), value));
    };
    const Scalar threshold = arrival_depth.as<Scalar>();
    const auto arrives = depth > threshold && cell.load(max_depth.as<Scalar>()) <= threshold;
    if (cell.any(arrives)) cell.store_if(arrives, arrival.as<Scalar>(), end_time.as<Scalar>());
    const Real counted_speed = select(depth > flooded_depth.as<Scalar>(), speed, 0);
    if (duration.size != 0) {
      const Real so_far = cell.load(duration.as<Scalar>());
      cell.store_if(depth > threshold, duration.as<Scalar>(), so_far + seconds.as<Scalar>());
    }
    if (peak_u.size != 0) {
      const auto fastest = counted_speed > cell.load(max_speed.as<Scalar>());
      cell.store_if(fastest, peak_u.as<Scalar>(), u);
      cell.store_if(fastest, peak_v.as<Scalar>(), v);
    }
    raise(max_depth, depth);
    raise(max_speed, counted_speed);
    raise(max_hazard, depth * speed);
  }

 private:
  template <class Spec, class Lane, class Real, class Crest>
  FLUVIA_FN Flux<Real> solve(const Lane& face, const Side<Real>& left, const Side<Real>& right,
                             const Crest& crest) const {
    const auto g = gravity.as<typename Lane::Scalar>();
    if constexpr (Spec::barriers) {
      if (const auto row = face.load(barriers.rows); face.any(row > 0)) {
        Real ridge = no_crest<Real>();
        if constexpr (!is_same<Crest, NoCrest>) ridge = crest;
        return barrier_flux<Spec::solver>(left, right, ridge, barriers.at(face, row), g);
      }
    }
    return balanced_flux<Spec::solver>(left, right, crest, g);
  }

  template <class Real>
  struct Moved {
    bool stirred;  ///< False if all lanes were dry and stay so.
    Real depth, u, v, speed;
    Real friction;  ///< The resistance, and then the share of the speed that is kept.
  };

  template <class Lane, class Real>
  FLUVIA_FN Moved<Real> moved(const Lane& cell, const Gain<Real>& gain) const {
    using Scalar = typename Lane::Scalar;
    const Real before = cell.load(from.depth.as<Scalar>());
    const bool stirred = tiles.all_awake != 0 || cell.any(before > dry_depth<Real>() || gain.depth != 0);
    const Real depth = select(before < 0, before, before + gain.depth + rain_on(cell));
    const Real inverse_depth = 1 / max(depth, dry_depth<Real>());
    return {stirred,
            depth,
            (before * cell.load(from.u.as<Scalar>()) + gain.x_momentum) * inverse_depth,
            (before * cell.load(from.v.as<Scalar>()) + gain.y_momentum) * inverse_depth,
            0,
            0};
  }

  /// Returns the Courant rate, which is infinite after a NaN.
  template <class Lane, class Real, class Rate>
  FLUVIA_FN Real settle(const Lane& cell, const Moved<Real>& water, const Rate& courant_rate) const {
    using Scalar = typename Lane::Scalar;
    constexpr Scalar dry = dry_depth<Real>();
    Real depth = water.depth;
    if (!water.stirred) {
      store(cell, depth, Real(0), Real(0));
      return 0;
    }
    if (soaks()) depth -= soak(cell, depth, Real(1));
    const auto still = depth <= dry;
    // Ahead of a wave, speeds would fade into subnormal numbers, which are slow.
    const auto resting = still || water.speed < Scalar(1e-18);
    const Real u = select(resting, 0, water.u * water.friction);
    const Real v = select(resting, 0, water.v * water.friction);
    store(cell, depth, u, v);
    const Real speed = select(resting, 0, water.speed * water.friction);
    record(cell, select(still, 0, depth), u, v, speed);
    const Real rate = select(still, 0, courant_rate(sqrt(gravity.as<Scalar>() * depth), u, v));
    return min(rate + 0 * water.speed, infinity<Scalar>());
  }

  template <class Scalar>
  FLUVIA_FN bool has_friction() const {
    return drag_map.size != 0 || drag.as<Scalar>() > 0;
  }

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real drag_of(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    return drag_map.size != 0 ? cell.load(drag_map.as<Scalar>()) : Real(drag.as<Scalar>());
  }

  /// Replaces the sides that lie outside. Returns 1 where that is the right one, -1 for the left, else 0.
  template <class Lane, class Real>
  FLUVIA_FN Real impose_boundary(const Lane& lane, Side<Real>& left, Side<Real>& right) const {
    using Scalar = typename Lane::Scalar;
    const Real marker = min(left.depth, right.depth);
    const auto flipped = left.depth < 0;
    const Real outward = select(flipped, Real(-1), Real(1));
    Side<Real> inner = either(flipped, right, left);
    const auto slot = slot_of(select(inner.depth < 0, 0, marker));
    inner.depth = max(inner.depth, 0);
    inner.normal *= outward;
    const FaceCondition<Real, Mutable<decltype(slot)>> condition{
        lane.gather(boundary_kinds, slot), lane.gather(boundary_values.as<Scalar>(), slot),
        lane.gather(boundary_speeds.as<Scalar>(), slot)};
    Side<Real> outer = water_beyond(inner, condition, gravity.as<Scalar>());
    inner.normal *= outward;
    outer.normal *= outward;
    left = either(marker < 0, either(flipped, outer, inner), left);
    right = either(marker < 0, either(flipped, inner, outer), right);
    return select(marker < 0, outward, 0);
  }
};

/// Adds a volume that leaves the terrain, or enters it if negative, to a column's tallies.
template <class Tallies, class Lane, class Real>
FLUVIA_FN void tally_boundary(Tallies& tallies, const Lane& column, const Real& leaving) {
  tallies.add(column, Tally::inflow, max(-leaving, 0));
  tallies.add(column, Tally::outflow, max(leaving, 0));
}

}  // namespace fluvia::flood
