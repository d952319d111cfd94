#pragma once

#include "mhd/kernels/lattice.hpp"
#include "mhd/physics/recovery.hpp"

namespace fluvia::mhd {

/// The primitive variables of a cell, with the field that `InterpolateField` has left in `centres`.
template <class Place, class Metric>
FLUVIA_FN auto with_fresh_field(const Place& site, const RealView& primitives, const RealView& centres,
                                const Metric& metric) {
  auto state = site.primitive(primitives);
  const auto scale = 1 / metric.volume;
  for (int i = 0; i < 3; ++i) state.field[i] = site.get(centres, i) * scale;
  return state;
}

/// Completes the initial state with its field at the centres and its conserved variables.
struct Conserve {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  RealView centres;
  RealView primitives;
  RealView fluid;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    const auto state = with_fresh_field(site, primitives, centres, metric);
    const auto u = to_grid(plasma_of<Spec>(state, metric, gas).densities(), metric);
    for (int i = 0; i < 3; ++i) site.put(primitives, field_plane + i, state.field[i]);
    for (int law = 0; law < fluid_laws; ++law) site.put(fluid, law, u[law]);
  }
};

/// Finds the primitive variables, repairs them where it must, and marks and tallies those cells.
struct Recover {
  using Launch = Reduction<4, 1>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  Number density_floor;
  Number pressure_floor;
  Number largest_motion_squared;
  Number inverse_magnetisation;
  Number weight;  ///< How much of this stage's mass is left at the end of the step.
  int last_stage;
  RealView fluid;
  RealView centres;
  RealView primitives;
  RealView marks;
  RealView tally;

  /// Signals' crossings of a cell in unit time: of all axes together, and at least twice those of any one.
  template <class Spec, class Matter>
  FLUVIA_FN auto crossing_rate(const Matter& plasma) const {
    decltype(plasma.mass) sum = 0;
    decltype(plasma.mass) most = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) continue;
      const auto speeds = plasma.signals(axis);
      const auto rate =
          max(speeds.forward, -speeds.backward) * lattice.inverse_width[axis].as<typename Spec::Scalar>();
      sum += rate;
      most = max(most, rate);
    }
    return max(2 * most, sum);
  }

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    Conserved<Real> u;
    for (int law = 0; law < fluid_laws; ++law) u[law] = site.get(fluid, law);
    const Real mass = u[0];
    const Real nan_if_lost = 0 * ((u[0] + u[1]) + (u[2] + u[3]) + u[4]);
    u = from_grid(u, metric);
    const Array<Real, 2> shapes = Spec::floor_shapes(site.position());
    const Real least_density = density_floor.as<Scalar>() * shapes[0];
    const Real least_pressure = pressure_floor.as<Scalar>() * shapes[1];
    const auto emptied = u[0] <= 0;
    u[0] = select(emptied, least_density, u[0]);
    for (int law = 1; law < fluid_laws; ++law) u[law] = select(emptied, 0, u[law]);

    const Primitive<Real> before = with_fresh_field(site, primitives, centres, metric);
    Primitive<Real> state = recover<Spec::relativistic>(u, before, metric, gas.as<Scalar>(), site.inside());
    state.pressure += nan_if_lost;
    const Vector<Real> lowered = metric.lower(state.field);
    const Real u2 = dot(metric.lower(state.motion), state.motion);
    Real b2 = dot(lowered, state.field);
    if constexpr (Spec::relativistic) b2 = (b2 + square(dot(lowered, state.motion))) / (1 + u2);
    const Real held_density = b2 * inverse_magnetisation.as<Scalar>();

    const auto too_fast = u2 > largest_motion_squared.as<Scalar>();
    const auto failed = site.inside() && (emptied || state.pressure < 0);
    const auto floored = site.inside() && (state.density < least_density || state.pressure < least_pressure);
    const auto capped = site.inside() && (too_fast || state.density < held_density);
    const auto repaired = failed || floored || capped;
    if (any(repaired)) {
      // A slower flow keeps its mass.
      const Real slowing = select(too_fast, sqrt(largest_motion_squared.as<Scalar>() / u2), 1);
      for (int i = 0; i < 3; ++i) state.motion[i] *= slowing;
      state.density =
          select(too_fast, u[0] / sqrt(1 + Real(largest_motion_squared.as<Scalar>())), state.density);
      state.density = max(max(least_density, held_density), state.density);
      state.pressure = max(least_pressure, state.pressure);
      const Conserved<Real> mended = to_grid(plasma_of<Spec>(state, metric, gas).densities(), metric);
      for (int law = 0; law < fluid_laws; ++law)
        site.put(fluid, law, select(repaired, mended[law], site.get(fluid, law)));
      totals.add(lane, 0, select(floored && !failed, Real(1), 0));
      totals.add(lane, 1, select(capped, Real(1), 0));
      totals.add(lane, 2, select(failed, Real(1), 0));
      totals.add(lane, 3, select(repaired, mended[0] - mass, 0));
    }
    site.put(marks, 0,
             select(failed || too_fast, Real(Scalar(broken)), select(repaired, Real(Scalar(rough)), 0)));
    site.put(primitives, density_plane, state.density);
    site.put(primitives, pressure_plane, state.pressure);
    for (int i = 0; i < 3; ++i) {
      site.put(primitives, motion_plane + i, state.motion[i]);
      site.put(primitives, field_plane + i, state.field[i]);
    }
    if (last_stage != 0) {
      const Real rate = crossing_rate<Spec>(plasma_of<Spec>(state, metric, gas)) + 0 * state.pressure;
      totals.maximize(lane, 0, select(site.inside(), rate, 0));
    }
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    const View<Scalar> sums = tally.as<Scalar>();
    sums[rate_tally] = totals.maximum[0];
    for (int k = 0; k < 3; ++k) sums[floor_tally + k] += totals.sum[k];
    sums[added_tally] += weight.as<Scalar>() * totals.sum[3];
  }
};

/// Marks the cells at which density or pressure jumps, by the sensor of Jameson, Schmidt and Turkel (1981).
struct MarkJumps {
  using Launch = Reduction<1, 0>;
  Lattice lattice;
  Box box;
  Number threshold;
  RealView primitives;
  RealView marks;
  RealView tally;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    Real excess = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) continue;
      for (int plane = density_plane; plane <= pressure_plane; ++plane) {
        const auto value = site.line(primitives, plane, axis);
        const Real around = value(-1) + value(1);
        excess = max(excess, abs(around - 2 * value(0)) - threshold.as<Scalar>() * (around + 2 * value(0)));
      }
    }
    const Real mark = max(site.get(marks), select(excess > 0, Real(Scalar(rough)), 0));
    site.put(marks, 0, mark);
    totals.add(lane, 0, select(site.inside() && mark > 0, Real(1), 0));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    tally.as<typename Spec::Scalar>()[rough_tally] += totals.sum[0];
  }
};

}  // namespace fluvia::mhd
