#pragma once

#include "mhd/kernels/lattice.hpp"

// The flux of energy at a face assumes that the field moves by that face's own electric field. It moves by
// those of the edges. Where the field holds most of the energy, the difference can exceed a cell's heat, at
// any order. So at first-order faces, the energy of the field that the edges move in excess is moved too.

namespace fluvia::mhd {

/// Writes that flux of energy across each axis to a plane of `excess`. `box` holds all faces.
struct PoyntingExcess {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Lattice lattice;
  Box box;
  GasNumbers gas;
  RealView primitives;
  RealView marks;
  RealView faces;
  RealView electric;
  RealView excess;

  template <class Spec, class Place>
  FLUVIA_FN auto across_face(const Place& site, int axis) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Place::Real;
    const auto wanted = site.highest(marks, axis, -1, 0) >= Scalar(broken) &&
                        !site.on_side(lattice.closed, axis, 0) && !site.on_side(lattice.closed, axis, 1);
    if (!any(wanted)) return Real(0);
    const auto metric = site.metric(axis);
    const auto side = [&](int steps) {
      auto state = site.primitive(primitives, steps * lattice.stride[axis]);
      state.field[axis] = site.get(faces, axis * face_planes + normal_field_plane) / metric.volume;
      return plasma_of<Spec>(state, metric, gas);
    };
    const auto left = side(-1);
    const auto right = side(0);
    const Hll<Real> hll(site.get(faces, axis * face_planes + forward_plane),
                        site.get(faces, axis * face_planes + backward_plane));
    Real sum = 0;
    FLUVIA_UNROLL
    for (int turn = 1; turn <= 2; ++turn) {
      const int across = (axis + turn) % 3;
      if (!Spec::active(across)) continue;
      const auto edge = site.line(electric, 3 - axis - across, across);
      const Real by_edges = Scalar(turn == 1 ? -0.5 : 0.5) * (edge(0) + edge(1));
      const Real by_face = metric.volume * field_flux(hll, left, right, axis, across);
      sum += (left.tension[across] + right.tension[across]) * (by_edges - by_face);
    }
    return select(wanted, Scalar(0.5) * metric.lapse * sum, 0);
  }

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (Spec::active(axis)) site.put(excess, axis, across_face<Spec>(site, axis));
    }
  }
};

/// Advances the energy by the divergence of `excess`.
struct ApplyPoyntingExcess {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  RealView excess;
  Blend fluid;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    typename Lane::Real rate = 0;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (!Spec::active(axis)) continue;
      const auto flux = site.line(excess, axis, axis);
      rate += (flux(0) - flux(1)) * site.per_width(axis);
    }
    fluid.advance(site, fluid_laws - 1, rate);
  }
};

}  // namespace fluvia::mhd
