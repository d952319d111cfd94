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
      totals.add(lane, law, select(site.inside(), site.get(fluid, law), 0));
    totals.add(lane, magnetic_sum,
               select(site.inside(), Scalar(0.5) * metric.volume * plasma.field_squared, 0));
    const auto at_horizon = site.column() == horizon_column;
    totals.add(lane, accretion_sum,
               select(at_horizon, -metric.volume * plasma.mass * plasma.transport(0), 0));
    totals.add(lane, horizon_sum, select(at_horizon, Scalar(0.5) * metric.volume * abs(plasma.field[0]), 0));
    Real divergence = 0;
    Real size = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) continue;
      const auto value = site.line(field, axis, axis);
      divergence += (value(1) - value(0)) * lattice.inverse_width[axis].as<Scalar>();
      size = max(size, max(abs(value(0)), abs(value(1))) * lattice.inverse_width[axis].as<Scalar>());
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
