#pragma once

#include "flood/kernels/tiles.hpp"
#include "flood/physics/boundary.hpp"
#include "flood/physics/infiltration.hpp"
#include "flood/physics/reconstruction.hpp"
#include "flood/physics/riemann.hpp"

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

  Number drag;  ///< g n², where there is no map of it.
  RealView drag_map;
  Number rain;  ///< The depth that falls in this step, times the pattern if there is one.
  RealView rain_pattern;

  InfiltrationLaw law;
  View<const int> soil;
  RealView soil_table;  ///< Three numbers for each soil.
  RealView infiltrated;
  RealView wet_time;

  RealView max_depth;
  RealView max_speed;
  RealView max_hazard;
  RealView arrival;  ///< Negative until the water comes.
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

  /// A cell's water at the middle of the step, from its slopes in x and y.
  template <class Lane, class Real>
  FLUVIA_FN Water<Real> halfway(const Lane& cell, const Water<Real>& water, const Water<Real>& x,
                                const Water<Real>& y) const {
    using Scalar = typename Lane::Scalar;
    const Scalar step = seconds.as<Scalar>() / 2;
    Water<Real> middle = drifted(water, x, y, step, gravity.as<Scalar>());
    if (has_friction<Scalar>()) {
      const Real speed = sqrt(square(middle.u) + square(middle.v));
      const Real kept = friction_factor(max(water.depth, dry_depth<Real>()), speed, step * drag_of(cell));
      middle.u *= kept;
      middle.v *= kept;
    }
    return middle;
  }

  /// The flux through faces of which any may lie on the boundary. `tally` gets what leaves the terrain.
  template <class Spec, class Lane, class Real, class Leaving>
  FLUVIA_FN Flux<Real> flux(const Lane& lane, Side<Real> left, Side<Real> right, Leaving&& tally) const {
    using Scalar = typename Lane::Scalar;
    const bool bounded = lane.any(min(left.depth, right.depth) < 0);
    Real outward = 0;
    if (bounded) {
      if (!lane.any(max(left.depth, right.depth) >= 0)) return {0, 0, 0, 0};
      outward = impose_boundary(lane, left, right);
    } else if (!lane.any(left.depth + right.depth > 0)) {
      return {0, 0, 0, 0};
    }
    const Flux<Real> result = balanced_flux<Spec::solver>(left, right, gravity.as<Scalar>());
    if (bounded) tally(outward * result.mass);
    return result;
  }

  /// Ends the step of a cell: adds `gain`, rain, infiltration and friction, and keeps the records.
  /// `courant_rate` takes the celerity and the velocity; its result, or 0 if dry, is returned.
  template <class Lane, class Real, class Tallies, class Rate>
  FLUVIA_FN Real finish(const Lane& cell, const Gain<Real>& gain, const Lane& column, Tallies& tallies,
                        Rate&& courant_rate) const {
    using Scalar = typename Lane::Scalar;
    constexpr Scalar dry = dry_depth<Real>();
    const Real before = cell.load(from.depth.as<Scalar>());
    if (tiles.all_awake == 0 && !cell.any(before > dry || gain.depth != 0)) {
      store(cell, before, Real(0), Real(0));
      return 0;
    }
    const Real fallen = rain_on(cell);
    Real depth = select(before < 0, before, before + gain.depth + fallen);
    const Real inverse_depth = 1 / max(depth, dry);
    const Real u = (before * cell.load(from.u.as<Scalar>()) + gain.x_momentum) * inverse_depth;
    const Real v = (before * cell.load(from.v.as<Scalar>()) + gain.y_momentum) * inverse_depth;
    const Real speed = sqrt(square(u) + square(v));
    Real kept = 1;
    if (has_friction<Scalar>())
      kept = friction_factor(max(depth, dry), speed, seconds.as<Scalar>() * drag_of(cell));
    if (law != InfiltrationLaw::none || wet_time.size != 0) {
      depth -= soak(cell, depth, depth > dry || (depth > 0 && fallen > 0));
    }
    const auto still = depth <= dry;
    kept = select(still, 0, kept);
    store(cell, depth, u * kept, v * kept);
    record(cell, select(still, 0, depth), speed * kept);
    const Real rate = select(still, 0, courant_rate(sqrt(gravity.as<Scalar>() * depth), u * kept, v * kept));
    tallies.maximize(column, Tally::rate, min(rate + 0 * speed, infinity<Scalar>()));
    return rate;
  }

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real rain_on(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    if (rain_pattern.size == 0) return rain.as<Scalar>();
    return rain.as<Scalar>() * cell.load(rain_pattern.as<Scalar>());
  }

 private:
  template <class Scalar>
  FLUVIA_FN bool has_friction() const {
    return drag_map.size != 0 || drag.as<Scalar>() > 0;
  }

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real drag_of(const Lane& cell) const {
    using Scalar = typename Lane::Scalar;
    return drag_map.size != 0 ? cell.load(drag_map.as<Scalar>()) : Real(drag.as<Scalar>());
  }

  template <class Lane, class Real>
  FLUVIA_FN void store(const Lane& cell, const Real& depth, const Real& u, const Real& v) const {
    using Scalar = typename Lane::Scalar;
    cell.store(to.depth.as<Scalar>(), depth);
    cell.store(to.u.as<Scalar>(), u);
    cell.store(to.v.as<Scalar>(), v);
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
    Side<Real> outer = water_beyond(inner, lane.gather(boundary_kinds, slot),
                                    lane.gather(boundary_values.as<Scalar>(), slot), gravity.as<Scalar>());
    inner.normal *= outward;
    outer.normal *= outward;
    left = either(marker < 0, either(flipped, outer, inner), left);
    right = either(marker < 0, either(flipped, inner, outer), right);
    return select(marker < 0, outward, 0);
  }

  /// Returns the depth that infiltrates.
  template <class Lane, class Real, class Mask>
  FLUVIA_FN Real soak(const Lane& cell, const Real& depth, const Mask& wet) const {
    using Scalar = typename Lane::Scalar;
    const Scalar step = seconds.as<Scalar>();
    Real time = 0;
    if (wet_time.size != 0) {
      time = cell.load(wet_time.as<Scalar>());
      cell.store(wet_time.as<Scalar>(), time + select(wet, Real(step), 0));
    }
    if (law == InfiltrationLaw::none) return 0;
    const auto parameter = [&](int k) -> Real {
      if (soil.size == 0) return soil_table.as<Scalar>()[k];
      return cell.gather(soil_table.as<Scalar>(), 3 * cell.load(soil) + k);
    };
    const Real so_far = cell.load(infiltrated.as<Scalar>());
    const Real capacity = law == InfiltrationLaw::horton
                              ? horton_capacity(parameter(0), parameter(1), parameter(2), time, step)
                              : green_ampt_capacity(parameter(0), parameter(1), so_far, step);
    const Real taken = select(wet, min(capacity, depth), 0);
    cell.store(infiltrated.as<Scalar>(), so_far + taken);
    return taken;
  }

  template <class Lane, class Real>
  FLUVIA_FN void record(const Lane& cell, const Real& depth, const Real& speed) const {
    using Scalar = typename Lane::Scalar;
    const auto raise = [&](const RealView& peaks, const Real& value) {
      cell.store(peaks.as<Scalar>(), max(cell.load(peaks.as<Scalar>()), value));
    };
    const Scalar threshold = arrival_depth.as<Scalar>();
    const auto arrives = depth > threshold && cell.load(max_depth.as<Scalar>()) <= threshold;
    if (cell.any(arrives)) cell.store_if(arrives, arrival.as<Scalar>(), end_time.as<Scalar>());
    raise(max_depth, depth);
    raise(max_speed, select(depth > flooded_depth.as<Scalar>(), speed, 0));
    raise(max_hazard, depth * speed);
  }
};

/// Adds a volume that leaves the terrain, or enters it if negative, to a column's tallies.
template <class Tallies, class Lane, class Real>
FLUVIA_FN void tally_boundary(Tallies& tallies, const Lane& column, const Real& leaving) {
  tallies.add(column, Tally::inflow, max(-leaving, 0));
  tallies.add(column, Tally::outflow, max(leaving, 0));
}

}  // namespace fluvia::flood
