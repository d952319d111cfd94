#pragma once

#include "mhd/kernels/lattice.hpp"
#include "mhd/physics/riemann.hpp"

namespace fluvia::mhd {

/// Reconstruction, metric, wave speeds and fluxes at the faces across one axis.
template <int axis>
struct FaceFluxes {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  RealView primitives;
  RealView marks;
  RealView faces;
  RealView fluxes;
  RealView electric;
  /// For each axis and each of the next two: what HLLC or HLLD adds to HLL's flux of that component of the
  /// field.
  RealView sharpening;

  template <class Spec, class Place, class Real>
  FLUVIA_FN Sides<Primitive<Real>> states(const Place& site, const Real& normal_field) const {
    const Real mark = site.highest(marks, axis, -1, 0);
    Array<Sides<Real>, primitive_planes - 1> at;
    for (int k = 0; k < at.size; ++k) {
      const int plane = k < field_plane + axis ? k : k + 1;
      site.expect(primitives, plane, 2 * lattice.stride[axis]);
      at[k] = reconstruct<Spec::reconstruction>(site.line(primitives, plane, axis), mark);
    }
    if constexpr (Spec::centred && axis == 0) {
      // The polar component of a field through the centre goes as 1 / r, so r times it is reconstructed.
      const auto polar = site.line(primitives, field_plane + 1, 0);
      const Real radius = site.grid_index()[0];
      const auto scaled = [&](int steps) {
        return polar(steps) * abs(radius + ScalarOf<Real>(steps + 0.5F));
      };
      const Sides<Real> sides = reconstruct<Spec::reconstruction>(scaled, mark);
      at[field_plane] = {sides.left / radius, sides.right / radius};
    }
    if constexpr (Spec::crosses(axis)) {
      // So do the azimuthal components of whatever crosses a polar axis, with r the distance from that.
      constexpr int around = Spec::azimuth(axis);
      const auto distance = [&](ScalarOf<Real> steps) {
        const Real index = site.grid_index()[axis] + steps;
        return ((lattice.poles & side_bit(axis, 0)) != 0 ? index : Real(1)) *
               ((lattice.poles & side_bit(axis, 1)) != 0 ? ScalarOf<Real>(lattice.grid_cells[axis]) - index
                                                         : Real(1));
      };
      const auto across_pole = [&](int plane) {
        const auto value = site.line(primitives, plane, axis);
        const Sides<Real> sides = reconstruct<Spec::reconstruction>(
            [&](int steps) { return value(steps) * distance(ScalarOf<Real>(steps + 0.5F)); }, mark);
        return Sides<Real>{sides.left / distance(0), sides.right / distance(0)};
      };
      at[motion_plane + around] = across_pole(motion_plane + around);
      at[field_plane + (around < axis ? around : around - 1)] = across_pole(field_plane + around);
    }
    // High order may undershoot beside a deep minimum.
    for (int plane = density_plane; plane <= pressure_plane; ++plane) {
      const auto cell = site.line(primitives, plane, axis);
      at[plane].left = max(cell(-1) * ScalarOf<Real>(0.0625), at[plane].left);
      at[plane].right = max(cell(0) * ScalarOf<Real>(0.0625), at[plane].right);
    }
    Sides<Primitive<Real>> both{{at[0].left, at[1].left, {}, {}}, {at[0].right, at[1].right, {}, {}}};
    FLUVIA_UNROLL
    for (int i = 0; i < 3; ++i) {
      both.left.motion[i] = at[motion_plane + i].left;
      both.right.motion[i] = at[motion_plane + i].right;
      const int k = field_plane + (i < axis ? i : i - 1);
      both.left.field[i] = i == axis ? normal_field : at[k].left;
      both.right.field[i] = i == axis ? normal_field : at[k].right;
    }
    return both;
  }

  /// Gas that would enter through a valve stands still at it.
  template <class Spec, class Place, class Real, class Metric>
  FLUVIA_FN static void stop_inflow(const Place& site, const Metric& metric, Vector<Real>& motion) {
    const Real lorentz = Spec::relativistic ? sqrt(1 + dot(metric.lower(motion), motion)) : Real(1);
    const auto entering = site.enters_valve(axis, metric.coordinate_speed(motion[axis] / lorentz, axis));
    const Vector<Real> standing = halted<Spec::relativistic>(motion, metric, axis);
    for (int i = 0; i < 3; ++i) motion[i] = select(entering, standing[i], motion[i]);
  }

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    constexpr int first = axis * face_planes;
    const auto put = [&](const RealView& array, int plane, const Real& value) {
      site.put(array, plane, site.off_pole(axis, value));
    };
    const auto metric = site.metric(axis);
    auto both = states<Spec>(site, site.get(faces, first + normal_field_plane) / metric.volume);
    if constexpr (Spec::valved) {
      if (any(site.on_side(lattice.valves, axis, 0) || site.on_side(lattice.valves, axis, 1))) {
        stop_inflow<Spec>(site, metric, both.left.motion);
        stop_inflow<Spec>(site, metric, both.right.motion);
      }
    }
    const auto left = plasma_of<Spec>(both.left, metric, gas);
    const auto right = plasma_of<Spec>(both.right, metric, gas);
    const SignalSpeeds<Real> from_left = left.signals(axis);
    const SignalSpeeds<Real> from_right = right.signals(axis);
    const Real forward = max(0, max(from_left.forward, from_right.forward));
    const Real backward = max(0, -min(from_left.backward, from_right.backward));
    const Hll<Real> hll(forward, backward);

    const Conserved<Real> left_flux = left.flux(axis);
    const Conserved<Real> right_flux = right.flux(axis);
    const Conserved<Real> jump = right.densities() - left.densities();
    Conserved<Real> flux;
    for (int law = 0; law < fluid_laws; ++law)
      flux[law] = hll.flux(left_flux[law], right_flux[law], jump[law]);
    Vector<Real> sharper{};
    if constexpr (Spec::riemann != Riemann::hll) {
      const FaceFlux<Real> fan =
          resolve_fan<Spec::riemann, Spec::relativistic, axis>(both, metric, gas.of<Spec>());
      // HLL is the last resort of a cell that has failed, and it alone knows a valve.
      const auto is_usable = is_finite(fan.sum) &&
                             site.highest(marks, axis, -1, 0) < ScalarOf<Real>(broken) &&
                             !site.on_side(lattice.valves, axis, 0) && !site.on_side(lattice.valves, axis, 1);
      flux = select_each(is_usable, fan.fluid, flux);
      FLUVIA_UNROLL
      for (int turn = 1; turn <= 2; ++turn) {
        const int across = (axis + turn) % 3;
        sharper[across] = select(
            is_usable, metric.volume * (fan.field[across] - field_flux(hll, left, right, axis, across)), 0);
        if (Spec::active(across)) put(sharpening, 2 * axis + turn - 1, sharper[across]);
      }
    }
    if constexpr (Spec::valved) flux[0] = select(site.enters_valve(axis, flux[0]), 0, flux[0]);
    if constexpr (Spec::curved) put(fluxes, area_plane, metric.lapse * metric.volume);
    flux = to_grid(flux, metric);
    for (int law = 0; law < fluid_laws; ++law) put(fluxes, law, flux[law]);

    FLUVIA_UNROLL
    for (int turn = 1; turn <= 2; ++turn) {
      const int across = (axis + turn) % 3;
      if (Spec::active(across)) {
        put(faces, first + drift_plane + turn - 1, hll.mean(left.transport(across), right.transport(across)));
        continue;
      }
      // Where nothing varies across the face, the face is an edge too.
      Real induction = metric.volume * field_flux(hll, left, right, axis, across);
      if constexpr (Spec::riemann != Riemann::hll) induction += sharper[across];
      put(electric, 3 - axis - across, turn == 1 ? -induction : induction);
    }
    if constexpr (Spec::active((axis + 1) % 3) || Spec::active((axis + 2) % 3)) {
      put(faces, first + forward_plane, forward);
      put(faces, first + backward_plane, backward);
    }
  }
};

/// Advances the fluid by the divergence of the fluxes across one axis.
struct ApplyFluxes {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  int axis;
  int stride;
  RealView primitives;
  RealView fluxes;
  RealView marks;
  Blend fluid;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto mark = [&](int steps) { return site.get(marks, 0, steps * stride); };
    const Real shared = max(max(mark(-1), mark(1)), mark(0));
    const Real lower_mark = max(shared, mark(-2));
    const Real upper_mark = max(shared, mark(2));
    const auto inflow = [&](int plane) {
      const auto lower = [&](int steps) { return site.get(fluxes, plane, steps * stride); };
      const auto upper = [&](int steps) { return lower(steps + 1); };
      site.expect(fluxes, plane, 3 * stride);
      return corrected<Spec>(lower, lower_mark) - corrected<Spec>(upper, upper_mark);
    };
    for (int law = 0; law < fluid_laws; ++law) {
      Real net = inflow(law);
      // This is the part of the force that `Plasma::force` leaves out.
      if (Spec::curved && law == 1 + axis) net -= site.get(primitives, pressure_plane) * inflow(area_plane);
      // Near the centre of a sphere the polar momentum's flux goes as r^3, whose plain difference is too
      // large.
      if (Spec::centred && axis == 0 && law == 2) {
        const Real radius = site.grid_index()[0] + ScalarOf<Real>(0.5);
        net *= 1 - (Spec::order > 2 ? min(shared, 1) : Real(1)) / (12 * square(radius) + 1);
      }
      fluid.advance(site, law, net * site.per_width(axis));
    }
  }
};

/// Advances the momenta by gravity and by the forces of curved coordinates.
struct ApplyForces {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  RealView primitives;
  Blend fluid;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto metric = site.metric();
    const auto plasma = plasma_of<Spec>(site.primitive(primitives), metric, gas);
    const auto slopes = Spec::metric_slopes(site.position());
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (Spec::varies(axis)) fluid.advance(site, 1 + axis, metric.volume * plasma.force(slopes[axis]));
    }
  }
};

/// Tallies what crosses the two ends of an axis. `box` is the lower end.
struct TallyOutflow {
  using Launch = Reduction<3, 0>;
  Lattice lattice;
  Box box;
  int axis;
  int to_upper_end;
  Array<int, 2> open;  ///< 1 for each end that is an outflow side of the whole grid, else 0.
  Number weight;
  RealView fluxes;
  RealView tally;

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto lost = [&](int law) { return site.get(fluxes, law, to_upper_end) - site.get(fluxes, law); };
    const auto entering = Scalar(open[0]) * max(site.get(fluxes), 0) +
                          Scalar(open[1]) * max(-site.get(fluxes, 0, to_upper_end), 0);
    totals.add(lane, 0, select(site.inside(), site.weighted(lost(0), axis), 0));
    totals.add(lane, 1, select(site.inside(), site.weighted(lost(fluid_laws - 1), axis), 0));
    totals.add(lane, 2, select(site.inside(), site.weighted(entering, axis), 0));
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    for (int k = 0; k < 3; ++k)
      tally.as<Scalar>()[mass_lost_tally + k] += weight.as<Scalar>() * totals.sum[k];
  }
};

}  // namespace fluvia::mhd
