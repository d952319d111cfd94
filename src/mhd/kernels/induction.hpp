#pragma once

#include "mhd/kernels/lattice.hpp"

// Upwind constrained transport (Londrillo and Del Zanna, J. Comput. Phys. 195 (2004) 17). The field on faces
// and the electric field on edges both carry the volume element and the correction for differencing. So the
// plain divergence is of high order, and stays what it was wherever a correction is left out.

namespace fluvia::mhd {

/// The electric field on the edges along one axis, from the four faces that meet there.
struct EdgeFields {
  using Launch = Lanes<SpecScalar, Work::heavy>;
  Lattice lattice;
  Box box;
  int axis;
  Array<int, 2> strides;  ///< Of the next two axes.
  RealView marks;
  RealView faces;
  RealView sharpening;  ///< See `FaceFluxes`.
  RealView electric;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const Real mark = max(max(site.get(marks), site.get(marks, 0, -strides[0] - strides[1])),
                          max(site.get(marks, 0, -strides[0]), site.get(marks, 0, -strides[1])));
    Real field = 0;
    for (int turn = 0; turn < 2; ++turn) {
      // The faces across `other` hold a field that is carried along `along`.
      const int along = (axis + 1 + turn) % 3 * face_planes;
      const int other = (axis + 2 - turn) % 3 * face_planes;
      const int stride = turn == 0 ? strides[0] : strides[1];
      const int beside = turn == 0 ? strides[1] : strides[0];
      const auto fastest = [&](int plane) {
        site.expect(faces, plane);
        return max(site.get(faces, plane), site.get(faces, plane, -beside));
      };
      const auto sides = [&](int plane) {
        site.expect(faces, plane, 2 * stride);
        return reconstruct<Spec::reconstruction>(
            [&](int steps) { return site.get(faces, plane, steps * stride); }, mark);
      };
      const Hll<Real> hll(fastest(along + forward_plane), fastest(along + backward_plane));
      const Sides<Real> b = sides(other + normal_field_plane);
      Sides<Real> v = sides(other + drift_plane + 1 - turn);
      if constexpr (Spec::valved) {
        v.left = select(site.enters_valve(along / face_planes, v.left), 0, v.left);
        v.right = select(site.enters_valve(along / face_planes, v.right), 0, v.right);
      }
      field = hll.flux(v.left * b.left, v.right * b.right, b.right - b.left) - field;
      // So a flow along one axis moves the field as that axis's Riemann solver would.
      if constexpr (Spec::riemann != Riemann::hll) {
        const int plane = (axis + 1 + turn) % 3 * 2 + turn;
        field += ScalarOf<Real>(0.5) * (site.get(sharpening, plane) + site.get(sharpening, plane, -beside));
      }
    }
    site.put(electric, axis, site.off_pole((axis + 1) % 3, site.off_pole((axis + 2) % 3, field)));
  }
};

/// Corrects a vector on edges for differencing along both axes across each edge. `box` holds all edges.
struct CorrectEdges {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  RealView marks;
  RealView points;
  RealView result;

  template <class Spec, class Place>
  FLUVIA_FN auto correction(const Place& site, int axis, int a, int b) const {
    using Scalar = typename Spec::Scalar;
    const auto along = [&](int direction) {
      return derivative_correction<Spec::order, Scalar>(site.line(points, axis, direction));
    };
    if (!Spec::active(a) || !Spec::active(b)) {
      const int only = Spec::active(a) ? a : b;
      return allowed(along(only), site.highest(marks, only, -2, 1));
    }
    const auto mark =
        max(max(site.highest(marks, a, -2, 1), site.highest(marks, a, -2, 1, -lattice.stride[b])),
            max(site.highest(marks, b, -2, 1), site.highest(marks, b, -2, 1, -lattice.stride[a])));
    auto sum = along(a) + along(b);
    if constexpr (Spec::order == 6) {
      const auto bend = [&](int steps) {
        return derivative_correction<4, Scalar>(site.line(points, axis, a, steps * lattice.stride[b]));
      };
      sum += derivative_correction<4, Scalar>(bend);
    }
    return allowed(sum, mark);
  }

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int a = (axis + 1) % 3;
      const int b = (axis + 2) % 3;
      if (!Spec::active(a) && !Spec::active(b)) continue;
      auto value = site.get(points, axis);
      if constexpr (Spec::order > 2) value += correction<Spec>(site, axis, a, b);
      site.put(result, axis, value);
    }
  }
};

/// Advances the field by minus the curl of `edges`. `box` holds all faces.
struct ApplyCurl {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  RealView edges;
  Blend field;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    const auto slope = [&](int component, int along) {
      if (!Spec::active(along)) return Real(0);
      const auto value = site.line(edges, component, along);
      return Real((value(1) - value(0)) * site.per_width(along));
    };
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const int a = (axis + 1) % 3;
      const int b = (axis + 2) % 3;
      field.advance(site, axis, slope(a, b) - slope(b, a));
    }
  }
};

/// Corrects a field that is given at points on the faces. `box` holds all faces.
struct CorrectFaces {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  RealView marks;
  RealView points;
  RealView field;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto value = site.line(points, axis, axis);
      site.put(field, axis,
               Spec::active(axis) ? corrected<Spec>(value, site.highest(marks, axis, -2, 1)) : value(0));
    }
  }
};

/// The field's point values, with the volume element, at faces and at centres. `box` holds all faces.
struct InterpolateField {
  using Launch = Lanes<>;
  Lattice lattice;
  Box box;
  RealView marks;
  RealView field;
  RealView faces;
  RealView centres;

  template <class Spec, class Lane>
  FLUVIA_FN void run(const Lane& lane) const {
    using Scalar = typename Spec::Scalar;
    using Real = typename Lane::Real;
    const Site<Spec, Lane> site(lane, lattice, box);
    if (site.empty()) return;
    FLUVIA_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto value = site.line(field, axis, axis);
      Real face = value(0);
      Real centre = face;
      if (Spec::active(axis)) {
        // The last face has no cell above it, and nothing reads what is found for that.
        const bool last = site.index(axis) == lattice.cells[axis];
        if (!last) centre = Scalar(0.5) * (face + value(1));
        if (Spec::centred && axis == 0) {
          // The faces' areas go as r^2, and their plain mean is twice the centre's in the first cell.
          const Real uncorrected = Spec::order > 2 ? min(site.highest(marks, 0, -2, 2), 1) : Real(1);
          centre *= 1 - uncorrected / (4 * square(site.grid_index()[0] + Scalar(0.5)) + 1);
        }
        if constexpr (Spec::order > 2) {
          const Real mark = site.highest(marks, axis, -2, 1);
          face += allowed(point_correction<Spec::order, Scalar>(value), mark);
          if (!last) {
            centre += allowed(centre_correction<Spec::order, Scalar>(value),
                              max(mark, site.line(marks, 0, axis)(2)));
          }
        }
        site.put_on_face(faces, axis * face_planes + normal_field_plane, axis, face);
      }
      site.put(centres, axis, centre);
    }
  }
};

}  // namespace fluvia::mhd
