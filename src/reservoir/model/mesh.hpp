#pragma once

#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace fluvia::reservoir {

struct Point {
  double x = 0;
  double y = 0;
  double z = 0;  ///< Depth.

  friend Point operator+(const Point& a, const Point& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Point operator-(const Point& a, const Point& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Point operator*(double scale, const Point& a) { return {scale * a.x, scale * a.y, scale * a.z}; }
  friend double dot(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Point cross(const Point& a, const Point& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
  friend double norm(const Point& a) { return std::sqrt(dot(a, a)); }
  friend Point direction(const Point& a) { return (1 / norm(a)) * a; }
  double operator[](int axis) const { return std::array{x, y, z}[axis]; }
};

/// Bit `axis` of a corner's index is set on the cell's far side along that axis.
using Corners = std::array<Point, 8>;

/// The mean of the four corners on the near (0) or far (1) side.
Point face_centre(const Corners& corners, int axis, int side);
Point centre(const Corners& corners);

/// The numbering of a logically Cartesian grid.
struct Lattice {
  std::array<int, 3> dimensions{};

  int size() const { return dimensions[0] * dimensions[1] * dimensions[2]; }
  int stride(int axis) const {
    return axis == 0 ? 1 : axis == 1 ? dimensions[0] : dimensions[0] * dimensions[1];
  }
  int index(int i, int j, int k) const { return i + dimensions[0] * (j + dimensions[1] * k); }
  std::array<int, 3> position(int cell) const {
    return {cell % dimensions[0], cell / dimensions[0] % dimensions[1], cell / stride(2)};
  }
  /// Such as "(3, 1, 2)".
  std::string name(int cell) const;
  /// The axis along which `second` follows `first` directly, or -1.
  int axis_between(int first, int second) const;
};

struct CellShape {
  double volume = 0;
  double top = 0;                ///< The mean depth of the upper face.
  std::array<double, 3> size{};  ///< Between opposite faces: in plan for I and J, in depth for K.

  double depth() const { return top + size[2] / 2; }
};

/// Where a cell is open towards one end of an axis.
struct CellSide {
  double area = 0;
  double distance = 0;  ///< From the cell's centre.
  double depth = 0;
};

class Polyhedra;

/// The shapes of all cells, active or not, in metres: upright blocks, corner points on pillars, or sectors of
/// rings, in which I goes outwards and J around; or polyhedra, which I alone numbers.
class Mesh : public Lattice {
 public:
  static Mesh blocks(Lattice lattice, std::array<std::vector<double>, 3> sizes, std::vector<double> tops);
  /// From COORD and ZCORN. A corner that lies above the one before it on its pillar is moved down to it.
  static Mesh corner_points(Lattice lattice, std::vector<double> pillars, std::vector<double> depths);
  /// `radii` and `angles` are those of the edges. With `straight_sides`, chords take the place of the arcs.
  static Mesh rings(Lattice lattice, std::vector<double> radii, std::vector<double> angles,
                    std::vector<double> heights, std::vector<double> tops, bool straight_sides);
  /// The layers of a mesh, and then the same again: the matrix and the fractures of dual porosity.
  static Mesh twice(Mesh half);
  static Mesh unstructured(std::shared_ptr<const Polyhedra> polyhedra);

  /// Whether the last cell along J touches the first.
  bool is_closed = false;

  /// Empty unless it has arcs, as is the next.
  const std::vector<double>& radii() const { return radii_; }
  const std::vector<double>& angles() const { return angles_; }
  /// The outer radius and the angle of a cell of the innermost ring.
  std::optional<std::array<double, 2>> sector(int cell) const;
  /// Null unless `twice` has made this.
  const Mesh* half() const { return half_.get(); }
  /// Null unless `unstructured` has made this. It then has neither pillars nor `corners`.
  const Polyhedra* polyhedra() const { return polyhedra_.get(); }

  bool has_pillars() const { return !depths_.empty(); }
  /// False for blocks whose widths change along a row or a column, so that `corners` only sketches them.
  bool fits_pillars() const;
  /// How many corners `corner_points` moved.
  int moved_corners() const { return moved_corners_; }

  CellShape shape(int cell) const;
  Point centre_of(int cell) const;
  /// Of a polyhedron: its faces on the boundary that look mostly that way, if any do.
  CellSide side(int cell, int axis, bool forwards) const;
  Corners corners(int cell) const;
  double corner_depth(int i, int j, int k, int corner) const;
  /// The point at a depth on the pillar at the near corner of column (i, j). Blocks have upright pillars.
  Point on_pillar(int i, int j, double depth) const;
  /// As in ZCORN.
  std::vector<double> corner_depths() const;
  /// As in COORD.
  const std::vector<double>& pillars() const { return pillars_; }

 private:
  std::size_t depth_index(int i, int j, int k, int corner) const;

  std::vector<double> pillars_;
  std::vector<double> depths_;
  std::array<std::vector<double>, 3> sizes_;
  std::vector<double> tops_;
  std::vector<double> radii_;
  std::vector<double> angles_;
  std::shared_ptr<const Mesh> half_;
  std::shared_ptr<const Polyhedra> polyhedra_;
  int moved_corners_ = 0;
};

}  // namespace fluvia::reservoir
