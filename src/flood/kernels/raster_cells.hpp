#pragma once

#include "flood/kernels/tiles.hpp"

namespace fluvia::flood {

/// The cells of a raster, stored by rows with a margin of outside cells. Faces count west, east, south,
/// north. `TriangleCells` offers the same functions, so that one transport scheme serves both.
struct RasterCells {
  static constexpr int faces = 4;
  static constexpr bool orthogonal = true;
  /// A row of a tile and the cells beside it fill whole vector registers, or two warps.
  static constexpr int team = 64;
  static constexpr int columns = team - 4;
  static constexpr int rows = 24;
  static constexpr int margin_columns = 4;
  static constexpr int margin_rows = 2;

  int tile_columns;
  int pitch;
  int stored;  ///< The length of an array of cells.
  Number inverse_dx;
  Number inverse_dy;
  Number cell_area;
  /// The discharge, in m²/s, through each cell's west face and then through its south face; or empty.
  RealView discharges;
  RealView crests;    ///< Of levees, stored alike; or empty.
  RealView openings;  ///< Over sub-grid terrain, each face's wet area over its length; else empty.

  FLUVIA_FN int first_cell(int tile) const {
    return (tile / tile_columns * rows + margin_rows) * pitch + tile % tile_columns * columns +
           margin_columns;
  }
  FLUVIA_FN int row_stride() const { return pitch; }

  template <class Lane>
  FLUVIA_FN auto neighbour(const Lane& cell, int face, const RealView& values) const {
    return cell.load(values.as<typename Lane::Scalar>(), offset(face));
  }

  /// The neighbour's depth, or the marker of a boundary.
  template <class Lane>
  FLUVIA_FN auto depth_beyond(const Lane& cell, int face, const RealView& depth) const {
    return neighbour(cell, face, depth);
  }

  /// What the neighbour holds for this face, in an array with a plane for each face.
  template <class Lane>
  FLUVIA_FN auto across(const Lane& cell, int face, const RealView& values) const {
    return cell.load(values.as<typename Lane::Scalar>(), (face ^ 1) * stored + offset(face));
  }

  /// The depth that leaves through a face in a second.
  template <class Lane>
  FLUVIA_FN auto outflow(const Lane& cell, int face) const {
    using Scalar = typename Lane::Scalar;
    return shared(cell, face, discharges) * (sign(face) * inverse_spacing<Scalar>(face));
  }

  /// A face's value in an array that is stored as the discharges are.
  template <class Lane>
  FLUVIA_FN auto shared(const Lane& cell, int face, const RealView& values) const {
    return cell.load(values.as<typename Lane::Scalar>(), face / 2 * stored + face % 2 * offset(face));
  }

  /// The level below which nothing mixes across a face.
  template <class Lane>
  FLUVIA_FN auto crest(const Lane& cell, int face) const {
    return shared(cell, face, crests);
  }

  /// Outward, of unit length.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Array<Real, 2> normal(const Lane&, int face) const {
    const Real outward = static_cast<typename Lane::Scalar>(sign(face));
    return {{face < 2 ? outward : Real(0), face < 2 ? Real(0) : outward}};
  }

  /// From the centre to the middle of a face.
  template <class Lane, class Real = typename Lane::Real>
  FLUVIA_FN Array<Real, 2> to_face(const Lane& cell, int face) const {
    const Array<Real, 2> outward = normal(cell, face);
    const auto distance = 1 / (2 * inverse_spacing<typename Lane::Scalar>(face));
    return {{distance * outward[0], distance * outward[1]}};
  }

  template <class Lane>
  FLUVIA_FN typename Lane::Real area(const Lane&) const {
    return cell_area.as<typename Lane::Scalar>();
  }

  /// A face's length over the cell's area and over the distance between the centres.
  template <class Lane>
  FLUVIA_FN typename Lane::Real conductance(const Lane&, int face) const {
    return square(inverse_spacing<typename Lane::Scalar>(face));
  }

  /// The gradient, from the differences to the neighbours.
  template <class Lane, class Real>
  FLUVIA_FN Array<Real, 2> gradient(const Lane&, const Array<Real, faces>& differences) const {
    using Scalar = typename Lane::Scalar;
    return {{(differences[1] - differences[0]) * (inverse_dx.as<Scalar>() / 2),
             (differences[3] - differences[2]) * (inverse_dy.as<Scalar>() / 2)}};
  }

  /// What a gradient adds between the centre and the middle of a face.
  template <class Lane, class Real>
  FLUVIA_FN Real towards(const Lane&, int face, const Array<Real, 2>& slope) const {
    return slope[face / 2] * (sign(face) / (2 * inverse_spacing<typename Lane::Scalar>(face)));
  }

 private:
  FLUVIA_FN static int sign(int face) { return 2 * (face % 2) - 1; }
  FLUVIA_FN int offset(int face) const { return sign(face) * (face < 2 ? 1 : pitch); }

  template <class Scalar>
  FLUVIA_FN Scalar inverse_spacing(int face) const {
    return face < 2 ? inverse_dx.as<Scalar>() : inverse_dy.as<Scalar>();
  }
};

}  // namespace fluvia::flood
