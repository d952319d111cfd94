#pragma once

#include "mhd/kernels/lattice.hpp"

namespace fluvia::mhd {

/// Marks the cells at which the scheme lowers its order: at jumps, in shocks, where a cell has failed, and
/// towards a pole.
struct MarkJumps {
  using Launch = Reduction<1, 0>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  Number threshold;
  int wary;  ///< Whether any cell has failed of late. If not, `troubles` is not read.
  RealView primitives;
  RealView troubles;
  RealView marks;
  RealView tally;

  /// The sensor of Jameson, Schmidt and Turkel (1981), on density and pressure. It is positive at a jump.
  template <class Place>
  FLUVIA_FN auto roughness(const Place& site, int axis) const {
    const auto excess = [&](int plane) {
      const auto value = site.line(primitives, plane, axis);
      const auto around = value(-1) + value(1);
      return abs(around - 2 * value(0)) - threshold.as<typename Place::Scalar>() * (around + 2 * value(0));
    };
    return max(excess(density_plane), excess(pressure_plane));
  }

  /// The gas on one side of a cell.
  template <class Real>
  struct Flank {
    Real total_pressure;
    Real inertia;
    Real motion;  ///< The proper speed through the grid along the axis, times the Lorentz factor.
    SignalSpeeds<Real> signals;
  };

  template <class Spec, class Place>
  FLUVIA_FN Flank<typename Place::Real> flank(const Place& site, int axis, int steps) const {
    const auto metric = site.metric_beside(axis, steps);
    const auto state = site.primitive(primitives, steps * lattice.stride[axis]);
    const auto plasma = plasma_of<Spec>(state, metric, gas);
    const auto speed = plasma.transport(axis) / (metric.lapse * sqrt(metric.inverse(axis, axis)));
    return {plasma.total_pressure, plasma.inertia, speed * plasma.mass / state.density, plasma.signals(axis)};
  }

  /// The relative jump of pressure across the cell, as far as it comes from a shock that would ring. The gas
  /// pressure and the total pressure must both jump, and the gas must converge fast enough to raise such a
  /// jump: so neither a contact nor a steep atmosphere counts. And the speed of the shock's own waves must
  /// come near 0 within it, which is where an upwind flux has too little dissipation.
  template <class Spec, class Place>
  FLUVIA_FN auto shock_strength(const Place& site, int axis) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Place::Real;
    const auto pressure = site.line(primitives, pressure_plane, axis);
    const Real lower = min(pressure(-1), pressure(1));
    const Real jump = abs(pressure(1) - pressure(-1));
    const auto candidate = site.inside() && jump > Scalar(weakest_shock) * lower;
    if (!any(candidate)) return Real(0);

    Array<Flank<Real>, 2> flanks;
    for (int k = 0; k < 2; ++k) flanks[k] = flank<Spec>(site, axis, 2 * k - 1);
    const Flank<Real>& left = flanks[0];
    const Flank<Real>& right = flanks[1];
    const Real rise = right.total_pressure - left.total_pressure;
    const Real total = abs(rise) / min(left.total_pressure, right.total_pressure);
    const Real from_left = select(rise < 0, left.signals.forward, left.signals.backward);
    const Real from_right = select(rise < 0, right.signals.forward, right.signals.backward);
    const Real stalling = Scalar(1.5) * (from_left - from_right) / max(abs(from_left), abs(from_right));
    // The most that the gas could raise as a sound wave and by its ram pressure, for any gamma.
    const Real inertia = min(left.inertia, right.inertia);
    const Real closing = 2 * max(left.motion - right.motion, 0);
    const Real raised = closing * (sqrt(inertia * lower) + inertia * closing);
    return select(candidate, min(min(jump / lower, raised / jump), min(total, stalling)), 0);
  }

  /// The high-order correction of a flux does not vanish on a pole, which nothing may cross. To drop it at
  /// one face would leave an error there that no refinement removes. So it fades out smoothly, over the whole
  /// way from the middle between two poles, or from the far side.
  template <class Place>
  FLUVIA_FN auto fading(const Place& site) const {
    using Scalar = typename Place::Scalar;
    typename Place::Real kept = 1;
    const auto index = site.grid_index();
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool low = (lattice.poles & side_bit(axis, 0)) != 0;
      const bool high = (lattice.poles & side_bit(axis, 1)) != 0;
      if (!low && !high) continue;
      auto way = (index[axis] + Scalar(0.5)) * (1 / Scalar(lattice.grid_cells[axis]));
      if (high) way = low ? 2 * min(way, 1 - way) : 1 - way;
      kept *= 1 - square(1 - square(way));
    }
    return 1 - kept;
  }

  template <class Spec, class Lane, class Totals>
  FLUVIA_FN void run(const Lane& lane, Totals& totals) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    Real excess = 0;
    Real strength = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis) || threshold.as<Scalar>() >= 1) continue;
      excess = max(excess, roughness(site, axis));
      strength = max(shock_strength<Spec>(site, axis), strength);
    }
    const Real flat = flattening(strength);
    Real mark = max(site.get(marks), select(excess > 0 || flat > 0, Scalar(rough) + flat, 0));
    if (wary != 0) mark = select(site.get(troubles, wary_plane) > 0, Scalar(broken), mark);
    totals.add(lane, 0, select(site.inside() && mark > 0, Real(1), 0));
    if constexpr (Spec::curved) mark = max(mark, fading(site));
    site.put(marks, 0, mark);
  }

  template <class Spec, class Totals>
  FLUVIA_FN void finish(const Totals& totals) const {
    tally.as<typename Spec::Scalar>()[rough_tally] += totals.sum[0];
  }
};

}  // namespace fluvia::mhd
