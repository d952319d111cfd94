#pragma once

#include "flood/kernels/tiles.hpp"

namespace fluvia::flood {

/// Triangles in an order that keeps neighbours close, in tiles of consecutive cells. Faces count
/// anticlockwise, and arrays of faces have one plane for each. `RasterCells` describes the shared functions.
struct TriangleCells {
  static constexpr int faces = 3;
  static constexpr bool orthogonal = false;
  static constexpr int team = 128;
  static constexpr int columns = team;
  static constexpr int rows = 1;

  int stored;
  View<const int> neighbours;  ///< On the boundary, the cell itself.
  View<const int> twins;       ///< The neighbour's entry for the same face, or the marker of a boundary.
  RealView normal_x;
  RealView normal_y;
  RealView reaches;   ///< A face's length over the cell's area.
  RealView weight_x;  ///< Of the differences to the neighbours, in a least-squares gradient.
  RealView weight_y;
  RealView areas;
  RealView bed_slope;   ///< A plane for x and one for y.
  RealView bed_rises;   ///< How far the ground may rise from the cell's bed to a face.
  RealView crests;      ///< Or empty.
  RealView discharges;  ///< Outward, in m²/s; or empty.

  FLUVIA_FN int first_cell(int tile) const { return tile * columns; }
  FLUVIA_FN int row_stride() const { return 0; }

  template <class Lane>
  FLUVIA_FN auto of_face(const Lane& cell, int face, const RealView& values) const {
    return cell.load(values.as<typename Lane::Scalar>(), face * stored);
  }

  /// Fetches the next tile's part of some arrays. A step walks more planes than a processor can follow.
  template <int planes, class Lane, class... Arrays>
  FLUVIA_FN void prefetch(const Lane& cell, const Arrays&... arrays) const {
    FLUVIA_UNROLL
    for (int plane = 0; plane < planes; ++plane) {
      (cell.prefetch(arrays.template as<typename Lane::Scalar>(), plane * stored + columns), ...);
    }
  }

  template <class Lane>
  FLUVIA_FN auto twin(const Lane& cell, int face) const {
    return cell.load(twins, face * stored);
  }

  template <class Lane>
  FLUVIA_FN auto neighbour(const Lane& cell, int face, const RealView& values) const {
    return cell.gather(values.as<typename Lane::Scalar>(), cell.load(neighbours, face * stored));
  }

  template <class Lane>
  FLUVIA_FN auto depth_beyond(const Lane& cell, int face, const RealView& depth) const {
    const auto marker = convert<typename Lane::Scalar>(twin(cell, face));
    return select(marker < 0, marker, neighbour(cell, face, depth));
  }

  /// The level below which nothing crosses a face, whatever the beds on both sides.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Real crest(const Lane& cell, int face) const {
    return crests.size != 0 ? of_face(cell, face, crests) : Real(no_crest<Real>());
  }

  /// On the boundary, the result means nothing.
  template <class Lane>
  FLUVIA_FN auto across(const Lane& cell, int face, const RealView& values) const {
    return cell.gather(values.as<typename Lane::Scalar>(), max(twin(cell, face), 0));
  }

  template <class Lane>
  FLUVIA_FN auto outflow(const Lane& cell, int face) const {
    return of_face(cell, face, discharges) * of_face(cell, face, reaches);
  }

  template <class Lane>
  FLUVIA_FN auto area(const Lane& cell) const {
    return cell.load(areas.as<typename Lane::Scalar>());
  }

  /// A centroid lies 2 / (3 reach) from a face.
  template <class Lane>
  FLUVIA_FN auto conductance(const Lane& cell, int face) const {
    const auto own = of_face(cell, face, reaches);
    const auto other = across(cell, face, reaches);
    return 3 * own * own * other / nonzero(2 * (own + other));
  }

  template <class Lane, class Real>
  FLUVIA_FN Array<Real, 2> gradient(const Lane& cell, const Array<Real, faces>& differences) const {
    const auto weighted = [&](const RealView& weights) {
      return of_face(cell, 0, weights) * differences[0] + of_face(cell, 1, weights) * differences[1] +
             of_face(cell, 2, weights) * differences[2];
    };
    return {{weighted(weight_x), weighted(weight_y)}};
  }

  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Array<Real, 2> normal(const Lane& cell, int face) const {
    return {{of_face(cell, face, normal_x), of_face(cell, face, normal_y)}};
  }

  /// From the centroid to the middle of a face is a sixth of the difference between the other two edges.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Array<Real, 2> to_face(const Lane& cell, int face) const {
    const int next = (face + 1) % faces;
    const int last = (face + 2) % faces;
    const Real sixth = area(cell) * ScalarOf<Real>(1. / 6);
    const Real next_length = sixth * of_face(cell, next, reaches);
    const Real last_length = sixth * of_face(cell, last, reaches);
    return {{next_length * of_face(cell, next, normal_y) - last_length * of_face(cell, last, normal_y),
             last_length * of_face(cell, last, normal_x) - next_length * of_face(cell, next, normal_x)}};
  }

  template <class Lane, class Real>
  FLUVIA_FN Real towards(const Lane& cell, int face, const Array<Real, 2>& slope) const {
    const Array<Real, 2> offset = to_face(cell, face);
    return slope[0] * offset[0] + slope[1] * offset[1];
  }

  /// What a gradient adds between the centroid and the perpendicular bisector of a face.
  template <class Lane, class Real>
  FLUVIA_FN Real towards_bisector(const Lane& cell, int face, const Array<Real, 2>& slope) const {
    const Array<Real, 2> offset = to_face(cell, face);
    const Real x = of_face(cell, face, normal_x);
    const Real y = of_face(cell, face, normal_y);
    return (x * offset[1] - y * offset[0]) * (x * slope[1] - y * slope[0]);
  }

  template <class Lane, class Real>
  FLUVIA_FN Real outward(const Lane& cell, int face, const Real& u, const Real& v) const {
    return u * of_face(cell, face, normal_x) + v * of_face(cell, face, normal_y);
  }

  /// One over twice the distance from the centroid to a face.
  template <class Lane>
  FLUVIA_FN auto nearness(const Lane& cell, int face) const {
    return typename Lane::Scalar(0.75) * of_face(cell, face, reaches);
  }

  template <class Lane, class Real>
  FLUVIA_FN Real courant_rate(const Lane& cell, const Real& celerity, const Real& u, const Real& v) const {
    Real rate = 0;
    FLUVIA_UNROLL
    for (int face = 0; face < faces; ++face) {
      rate += of_face(cell, face, reaches) * claim(celerity, outward(cell, face, u, v));
    }
    return rate;
  }
};

}  // namespace fluvia::flood
