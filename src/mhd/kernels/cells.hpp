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

/// The states that a repair restores.
struct RepairLimits {
  Number density_floor;  ///< Factors of the `Spec`'s floor shapes.
  Number pressure_floor;
  Number largest_motion_squared;
  Number inverse_magnetisation;
};

/// Finds the primitive variables, repairs them where it must, and marks and tallies those cells.
struct Recover {
  using Launch = Reduction<mass_lost_tally, 1>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  RepairLimits limits;
  Number weight;  ///< How much of this stage's mass and energy is left at the end of the step.
  Number time;
  int last_stage;
  int wary_steps;  ///< For how long a cell that fails stays at first order.
  int rewinding;   ///< Whether `fluid` is the start of the step, which was repaired and counted before.
  RealView fluid;
  RealView centres;
  RealView primitives;
  RealView marks;
  RealView troubles;
  RealView tally;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    Conserved<Real> u;
    for (int law = 0; law < fluid_laws; ++law) u[law] = site.get(fluid, law);
    const Real nan_if_lost = 0 * ((u[0] + u[1]) + (u[2] + u[3]) + u[4]);
    u = from_grid(u, metric);
    const Array<Real, 2> shapes = Spec::floor_shapes(site.position());
    const Real least_density = limits.density_floor.as<Scalar>() * shapes[0];
    const Real least_pressure = limits.pressure_floor.as<Scalar>() * shapes[1];
    const auto emptied = u[0] <= 0;
    u[0] = select(emptied, least_density, u[0]);
    for (int law = 1; law < fluid_laws; ++law) u[law] = select(emptied, 0, u[law]);

    const Primitive<Real> before = with_fresh_field(site, primitives, centres, metric);
    Primitive<Real> state = recover<Spec::relativistic>(u, before, metric, gas.of<Spec>(), site.inside());
    state.pressure += nan_if_lost;
    const Real u2 = dot(metric.lower(state.motion), state.motion);
    const Real held_density =
        comoving_field_squared<Spec::relativistic>(state, metric) * limits.inverse_magnetisation.as<Scalar>();
    const Scalar largest_u2 = limits.largest_motion_squared.as<Scalar>();

    const auto too_fast = u2 > largest_u2;
    const auto failed = site.inside() && (emptied || state.pressure < 0);
    const auto floored = site.inside() && (state.density < least_density || state.pressure < least_pressure);
    const auto capped = site.inside() && (too_fast || state.density < held_density);
    const auto repaired = failed || floored || capped;
    if (any(repaired)) {
      // A slower flow keeps its mass.
      const Real slowing = select(too_fast, sqrt(largest_u2 / u2), 1);
      for (int i = 0; i < 3; ++i) state.motion[i] *= slowing;
      state.density = select(too_fast, u[0] / sqrt(1 + Real(largest_u2)), state.density);
      state.density = max(max(least_density, held_density), state.density);
      state.pressure = max(least_pressure, state.pressure);
    }
    if (any(repaired) && rewinding == 0) {
      const Conserved<Real> mended = to_grid(plasma_of<Spec>(state, metric, gas).densities(), metric);
      const auto count = [&](int k, const auto& cells) { totals.add(lane, k, select(cells, Real(1), 0)); };
      const auto add = [&](int k, int law) {
        totals.add(lane, k, select(repaired, site.weighted(mended[law] - site.get(fluid, law)), 0));
      };
      count(floor_tally, floored && !failed);
      count(ceiling_tally, capped);
      count(failure_tally, failed);
      // An atmosphere that rests on its floor has no state to save.
      const auto worth_redoing = failed && before.pressure > 2 * least_pressure;
      count(new_failure_tally, worth_redoing && site.get(troubles, wary_plane) == 0);
      add(mass_added_tally, 0);
      add(energy_added_tally, fluid_laws - 1);
      for (int law = 0; law < fluid_laws; ++law)
        site.put(fluid, law, select(repaired, mended[law], site.get(fluid, law)));
      site.put(troubles, wary_plane,
               select(worth_redoing, Scalar(wary_steps), site.get(troubles, wary_plane)));
      site.put(troubles, repaired_plane, site.get(troubles, repaired_plane) + select(repaired, Real(1), 0));
    }
    if (rewinding != 0) site.put(troubles, repaired_plane, 0);
    site.put(marks, 0,
             select(failed || too_fast, Real(Scalar(broken)), select(repaired, Real(Scalar(rough)), 0)));
    site.put(primitives, density_plane, state.density);
    site.put(primitives, pressure_plane, state.pressure);
    for (int i = 0; i < 3; ++i) {
      site.put(primitives, motion_plane + i, state.motion[i]);
      site.put(primitives, field_plane + i, state.field[i]);
    }
    if (last_stage != 0) {
      const Real rate =
          crossing_rate<Spec>(site, plasma_of<Spec>(state, metric, gas), time) + 0 * state.pressure;
      totals.maximize(lane, 0, select(site.inside(), rate, 0));
    }
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    const View<Scalar> sums = tally.as<Scalar>();
    sums[rate_tally] = totals.maximum[0];
    for (int k = floor_tally; k < mass_added_tally; ++k) sums[k] += totals.sum[k];
    for (int k = mass_added_tally; k <= energy_added_tally; ++k)
      sums[k] += weight.as<Scalar>() * totals.sum[k];
  }
};

/// Adds a finished step's repairs to each cell's count, and counts its wary steps down.
struct CountRepairs {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  RealView troubles;
  RealView repairs;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    site.put(repairs, 0, site.get(repairs) + site.get(troubles, repaired_plane));
    site.put(troubles, repaired_plane, 0);
    site.put(troubles, wary_plane, max(site.get(troubles, wary_plane) - 1, 0));
  }
};

}  // namespace fluvia::mhd
