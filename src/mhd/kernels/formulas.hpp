#pragma once

#include "mhd/kernels/lattice.hpp"

// Sources and boundaries that a case gives as formulas of position, time and state.

namespace fluvia::mhd {

/// The state that formulas see. It starts like `PrimitivePlane`, but with the three-velocity.
enum StateInput { lorentz_input = primitive_planes, inertia_input, least_pressure_input, scalar_input };

/// What `Spec::sources` gives after the rates of the `fluid_laws`.
enum SourceOutput {
  field_source = fluid_laws,
  source_pace = field_source + 3,  ///< 1 over the longest step that the sources allow.
  scalar_source
};

template <class Spec, class Place, class Matter>
FLUVIA_FN auto state_inputs(const Place& site, const Primitive<typename Place::Real>& state,
                            const Matter& plasma, const RealView& scalars, int offset = 0) {
  Array<typename Place::Real, scalar_input + Spec::scalars> inputs{};
  inputs[density_plane] = state.density;
  inputs[pressure_plane] = state.pressure;
  FLUVIA_UNROLL
  for (int i = 0; i < 3; ++i) {
    inputs[motion_plane + i] = plasma.velocity[i];
    inputs[field_plane + i] = state.field[i];
  }
  inputs[lorentz_input] = plasma.mass / state.density;
  inputs[inertia_input] = plasma.inertia / plasma.slowness;
  FLUVIA_UNROLL
  for (int k = 0; k < Spec::scalars; ++k) inputs[scalar_input + k] = site.get(scalars, k, offset);
  return inputs;
}

/// Adds `step` times the sources to a stage. With a `step` of 0 it only limits the next step.
struct ApplySources {
  using Launch = Reduction<2, 1>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  Number time;
  Number step;
  Number weight;  ///< For how long this stage's rates count in the whole step.
  Number pressure_floor;
  RealView primitives;
  RealView scalars;
  RealView fluid;
  RealView field;
  RealView carried;
  RealView tally;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    const auto state = site.primitive(primitives);
    const auto plasma = plasma_of<Spec>(state, metric, gas);
    auto inputs = state_inputs<Spec>(site, state, plasma, scalars);
    inputs[least_pressure_input] = pressure_floor.as<Scalar>() * Spec::floor_shapes(site.position())[1];
    const auto rates = Spec::sources(site.position(), time.as<Scalar>(), inputs);
    if (step.as<Scalar>() == 0) {
      // From rest, an acceleration takes the gas across a cell in the root of width over acceleration.
      Real fall = 0;
      const Vector<Real> force = metric.raise(Vector<Real>{{rates[1], rates[2], rates[3]}});
      FLUVIA_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        if (Spec::active(axis)) fall += abs(force[axis]) * site.per_width(axis);
      }
      const Real pace = max(sqrt(2 * fall / inputs[inertia_input]), rates[source_pace]);
      return totals.maximize(lane, 0, select(site.inside(), metric.lapse * pace, 0));
    }
    const auto add = [&](const RealView& array, int plane, const Real& rate) {
      site.put(array, plane, site.get(array, plane) + step.as<Scalar>() * rate);
    };
    Conserved<Real> gain;
    for (int law = 0; law < fluid_laws; ++law) gain[law] = metric.lapse * rates[law];
    gain = to_grid(gain, metric);
    for (int law = 0; law < fluid_laws; ++law) add(fluid, law, gain[law]);
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) add(field, axis, metric.volume * rates[field_source + axis]);
    }
    FLUVIA_UNROLL
    for (int k = 0; k < Spec::scalars; ++k) {
      add(carried, k,
          metric.lapse * metric.volume * plasma.mass * rates[scalar_source + k] +
              inputs[scalar_input + k] * gain[mass_law]);
    }
    totals.add(lane, 0, select(site.inside(), site.weighted(gain[mass_law]), 0));
    totals.add(lane, 1, select(site.inside(), site.weighted(gain[energy_law]), 0));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    const View<Scalar> sums = tally.as<Scalar>();
    for (int k = 0; k < 2; ++k) sums[mass_supplied_tally + k] += weight.as<Scalar>() * totals.sum[k];
    if (totals.exceeds(totals.maximum[0], sums[rate_tally])) sums[rate_tally] = totals.maximum[0];
  }
};

/// Fills one layer of ghosts beyond a side from its formulas, which see the state of the mirror image.
struct FillFromFormulas {
  using Launch = Reduction<0, 1>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  Number time;
  int side;           ///< Twice the axis, and 1 more at the upper end.
  int to_image;       ///< In cells along the axis.
  Array<int, 3> rim;  ///< The ghost lines at each end of the box, whose signals do not limit the step.
  RealView primitives;
  RealView scalars;
  RealView tally;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const int offset = to_image * lattice.stride[side / 2];
    const auto image = site.primitive(primitives, offset);
    const auto image_metric = site.metric_beside(side / 2, to_image);
    const auto given = Spec::boundary(
        side, site.position(), time.as<typename Spec::Scalar>(),
        state_inputs<Spec>(site, image, plasma_of<Spec>(image, image_metric, gas), scalars, offset));
    const auto metric = site.metric();
    Primitive<Real> state{given[density_plane], given[pressure_plane], {}, {}};
    const Vector<Real> velocity{{given[motion_plane], given[motion_plane + 1], given[motion_plane + 2]}};
    const Real lorentz = Spec::relativistic ? 1 / sqrt(1 - dot(metric.lower(velocity), velocity)) : Real(1);
    site.put(primitives, density_plane, state.density);
    site.put(primitives, pressure_plane, state.pressure);
    FLUVIA_UNROLL
    for (int i = 0; i < 3; ++i) {
      site.put(primitives, motion_plane + i, state.motion[i] = lorentz * velocity[i]);
      site.put(primitives, field_plane + i, state.field[i] = given[field_plane + i]);
    }
    FLUVIA_UNROLL
    for (int k = 0; k < Spec::scalars; ++k) site.put(scalars, k, given[primitive_planes + k]);

    for (int axis = 1; axis < 3; ++axis) {
      if (site.index(axis) < rim[axis] || site.index(axis) >= box.extent[axis] - rim[axis]) return;
    }
    const Real nan_if_lost = 0 * (sqrt(state.density) + sqrt(state.pressure) + lorentz);
    const Real rate = crossing_rate<Spec>(site, plasma_of<Spec>(state, metric, gas), time) + nan_if_lost;
    totals.maximize(lane, 0,
                    select(site.column() >= rim[0] && site.column() < box.extent[0] - rim[0], rate, 0));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    const auto sums = tally.as<typename Spec::Scalar>();
    if (totals.exceeds(totals.maximum[0], sums[rate_tally])) sums[rate_tally] = totals.maximum[0];
  }
};

/// Gives the faces across `other` among such ghosts their field, and their drift along `axis`, from the
/// cells.
struct AverageGhostFaces {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  int axis;
  int other;
  RealView primitives;
  RealView faces;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    Array<Real, 2> fields{};
    Array<Real, 2> drifts{};
    FLUVIA_UNROLL
    for (int k = 0; k < 2; ++k) {
      const auto metric = site.metric_beside(other, k - 1);
      const auto plasma =
          plasma_of<Spec>(site.primitive(primitives, (k - 1) * lattice.stride[other]), metric, gas);
      FLUVIA_UNROLL
      for (int i = 0; i < 3; ++i) {
        if (i == other) fields[k] = metric.volume * plasma.field[i];
        if (i == axis) drifts[k] = plasma.transport(i);
      }
    }
    // A face at an end of the grid has a cell on one side only.
    const auto mean = [&](const Array<Real, 2>& values) {
      return select(site.on_side(lattice.closed, other, 0), values[1],
                    select(site.on_side(lattice.closed, other, 1), values[0], (values[0] + values[1]) / 2));
    };
    site.put(faces, other * face_planes + normal_field_plane, site.off_pole(other, mean(fields)));
    site.put(faces, other * face_planes + drift_plane + (axis + 2 - other) % 3, mean(drifts));
  }
};

}  // namespace fluvia::mhd
