#pragma once

#include "mhd/kernels/lattice.hpp"

namespace fluvia::mhd {

/// What `Measure` finds. The sums are over cells, without their coordinate volume.
enum Measured {
  magnetic_sum = fluid_laws,
  accretion_sum,
  horizon_sum,
  measured_sums,
  divergence_maximum = measured_sums,
  field_maximum,
  measured_count
};

struct Measure {
  using Launch = Reduction<measured_sums, 2>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  int horizon_column;
  RealView primitives;
  RealView fluid;
  RealView field;
  RealView results;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    const auto plasma = plasma_of<Spec>(site.primitive(primitives), metric, gas);
    for (int law = 0; law < fluid_laws; ++law)
      totals.add(lane, law, select(site.inside(), site.weighted(site.get(fluid, law)), 0));
    totals.add(lane, magnetic_sum,
               select(site.inside(), site.weighted(Scalar(0.5) * metric.volume * plasma.field_squared), 0));
    const auto at_horizon = site.column() == horizon_column;
    totals.add(lane, accretion_sum,
               select(at_horizon, site.weighted(-metric.volume * plasma.mass * plasma.transport(0), 0), 0));
    totals.add(lane, horizon_sum,
               select(at_horizon, site.weighted(Scalar(0.5) * metric.volume * abs(plasma.field[0]), 0), 0));
    Real divergence = 0;
    Real size = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) continue;
      const auto value = site.line(field, axis, axis);
      divergence += (value(1) - value(0)) * site.per_width(axis);
      size = max(size, max(abs(value(0)), abs(value(1))) * site.per_width(axis));
    }
    totals.maximize(lane, 0, select(site.inside(), abs(divergence), 0));
    totals.maximize(lane, 1, select(site.inside(), size, 0));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    const auto out = results.as<typename Spec::Scalar>();
    for (int k = 0; k < measured_sums; ++k) out[k] = totals.sum[k];
    out[divergence_maximum] = totals.maximum[0];
    out[field_maximum] = totals.maximum[1];
  }
};

/// What crosses a surface on which `Spec::radius` is constant: mass and energy outwards, and half the
/// magnitude of the field. Each is the sum of a flux times the gradient of a step that rises there over one
/// cell, so the surface need not follow the grid.
struct MeasureSphere {
  using Launch = Reduction<3, 0>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  Number radius;
  RealView primitives;
  RealView results;

  template <class Spec, class Place>
  FLUVIA_FN auto step_at(const Place& site, const typename Place::Offset& offset) const {
    using Scalar = typename Spec::Scalar;
    const auto found = Spec::radius(site.position_at(offset));
    const auto beyond = found[0] - radius.as<Scalar>();
    typename Place::Real width = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (Spec::active(axis)) width += abs(found[1 + axis]) / site.per_width(axis, offset);
    }
    // A radius has no slope at its centre.
    return clamp(Scalar(0.5) + beyond / select(width > 0, width, epsilon<Scalar>() * radius.as<Scalar>()), 0,
                 1);
  }

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    const auto plasma = plasma_of<Spec>(site.primitive(primitives), metric, gas);
    Vector<Real> through{};
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) continue;
      const Real rise =
          step_at<Spec>(site, site.moved(axis, 0.5)) - step_at<Spec>(site, site.moved(axis, -0.5));
      const Real slope = site.weighted(rise * site.per_width(axis));
      const Conserved<Real> flux = to_grid(plasma.flux(axis), metric);
      through = through + Vector<Real>{{slope * flux[mass_law], slope * flux[energy_law],
                                        slope * metric.volume * plasma.field[axis]}};
    }
    through[2] = abs(through[2]) / 2;
    for (int k = 0; k < 3; ++k) totals.add(lane, k, select(site.inside(), through[k], 0));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    for (int k = 0; k < 3; ++k) results.as<typename Spec::Scalar>()[k] = totals.sum[k];
  }
};

/// Writes four planes for output: the velocity, and the magnetic pressure.
struct Derive {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  RealView primitives;
  RealView result;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    const auto plasma = plasma_of<Spec>(site.primitive(primitives), metric, gas);
    for (int i = 0; i < 3; ++i) site.put(result, i, plasma.velocity[i]);
    site.put(result, 3, plasma.field_squared / 2);
  }
};

}  // namespace fluvia::mhd
