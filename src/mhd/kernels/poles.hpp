#pragma once

#include "mhd/kernels/lattice.hpp"

namespace fluvia::mhd {

/// The edges on a polar axis at one height are all the same edge, and so must have one electric field. It is
/// the mean of what they hold and, if flow can cross, the field of the mean flow in the ring of cells around
/// them. `box` holds the first cell of each ring.
struct JoinPolarEdges {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  int end;
  RealView primitives;
  RealView electric;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    constexpr int polar = Spec::azimuth(0) >= 0 ? 0 : Spec::azimuth(1) >= 0 ? 1 : 2;
    constexpr int around = Spec::azimuth(polar);
    constexpr int axis = 3 - polar - around;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const int count = lattice.cells[around];
    const int to_pole = end * lattice.stride[polar];
    const Scalar per_cell = 1 / Scalar(count);
    Real field = 0;
    for (int k = 0; k < count; ++k)
      field += per_cell * site.get(electric, axis, to_pole + k * lattice.stride[around]);

    if constexpr (Spec::crosses(polar)) {
      // The two components across the axis, in a frame that does not turn with the azimuth.
      Array<Real, 2> drift{};
      Array<Real, 2> threading{};
      Real area = 0;
      for (int k = 0; k < count; ++k) {
        const auto metric = site.metric_beside(around, k);
        const auto plasma =
            plasma_of<Spec>(site.primitive(primitives, k * lattice.stride[around]), metric, gas);
        const Real outward = sqrt(metric.below[symmetric(polar, polar)]);
        const Real sideways = sqrt(metric.below[symmetric(around, around)]);
        const Scalar angle = Scalar(end == 0 ? 6.283185307179586 : -6.283185307179586) * Scalar(k) * per_cell;
        const auto add = [&](Array<Real, 2>& sum, const Real& first, const Real& second) {
          sum[0] += per_cell * (cos(angle) * outward * first - sin(angle) * sideways * second);
          sum[1] += per_cell * (sin(angle) * outward * first + cos(angle) * sideways * second);
        };
        add(drift, plasma.transport(polar), plasma.transport(around));
        add(threading, plasma.field[polar], plasma.field[around]);
        area += per_cell * metric.volume / (outward * sideways);
      }
      const Real induced = area * (drift[1] * threading[0] - drift[0] * threading[1]);
      field += polar == (axis + 1) % 3 ? induced : -induced;
    }
    for (int k = 0; k <= count; ++k)
      site.put_beside(electric, axis, to_pole + k * lattice.stride[around], field);
  }
};

}  // namespace fluvia::mhd
