#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "flood/input/geometry.hpp"

namespace fluvia::flood {

/// On a raster, sides count west, east, south, north. Side k of a triangle runs from corner k to the next.
struct Face {
  int cell;
  int side;

  auto operator<=>(const Face&) const = default;  // NOLINT(modernize-use-nullptr): fooled by <=>
};

/// The boundary edges that a mesh file puts in one physical group.
struct EdgeGroup {
  std::string name;
  std::vector<Face> faces;
};

struct TriangleMesh {
  std::vector<Point> nodes;
  std::vector<double> elevations;              ///< Of the nodes.
  std::vector<std::array<int, 3>> corners;     ///< Anticlockwise.
  std::vector<std::array<int, 3>> neighbours;  ///< By side; -1 on the boundary.
  std::map<int, EdgeGroup> groups;             ///< By tag.
  /// The levels of the inner faces that stand above the beds on both their sides. Each is there from both.
  std::map<Face, double> crests;

  /// The mean of the corners' elevations.
  double bed(int cell) const;
  bool holds(int cell, const Point& point) const;
  /// The plane through a triangle's corners, at a point.
  double elevation(int cell, const Point& point) const;
  /// The same face, as the neighbour has it.
  Face twin(const Face& face) const;
  /// The triangles that may meet a rectangle. The nodes must not move after the first call.
  std::vector<int> near(const Extent& extent) const;

  mutable std::optional<ExtentTree> tree;  ///< Made by `near`.
};

/// How a case gives places and heights, which may be otherwise than in the metres that it is solved in.
struct CaseFrame {
  formats::CoordinateSystem coordinates;
  formats::Reprojection to_terrain;
  formats::Reprojection from_terrain;
  double height_unit = 1;  ///< Of the terrain's file, in metres.
  /// Where the DEM of a raster lay before any reprojection, without its values. A program's arrays lie there
  /// too.
  formats::Raster dem;
};

/// The cells of a case, in the order of their file: a raster or else triangles.
struct Terrain {
  std::optional<formats::RasterGrid> grid;
  TriangleMesh mesh;
  std::vector<double> bed;  ///< NaN in a cell that takes no part.
  formats::CoordinateSystem coordinates;
  CaseFrame frame;
  /// In a reprojected raster, the side of the original beyond which each cell lies, or -1. Else empty.
  std::vector<signed char> margins;
  std::vector<Point> anchors;  ///< Over sub-grid terrain, each cell's lowest point. Else empty.

  int cells() const { return static_cast<int>(bed.size()); }
  int sides() const { return grid ? 4 : 3; }
  bool active(int cell) const { return !std::isnan(bed[cell]); }
  int active_cells() const;
  /// The whole metre at or below the lowest bed.
  double datum() const;

  Point centre(int cell) const;
  /// The point that decides on which side of a line a cell lies.
  Point anchor(int cell) const { return anchors.empty() ? centre(cell) : anchors[cell]; }
  double area(int cell) const;
  /// The ends of a face, anticlockwise about its cell.
  std::array<Point, 2> ends(const Face& face) const;
  double length(const Face& face) const;
  /// Outward, of unit length.
  Point normal(const Face& face) const;
  /// The ground at the middle of a triangle's face; on a raster, the cell's bed.
  double bed_at(const Face& face) const;
  /// The cell beyond a face, which may be inactive, or -1.
  int beyond(const Face& face) const;
  /// Half the perimeter over the area: what turns a celerity into a Courant number for a second.
  double narrowness(int cell) const;

  Extent extent() const;
  /// The cell that holds a point, which may be inactive.
  std::optional<int> cell_at(const Point& point) const;
  /// The active cells that meet a rectangle, and perhaps a few more nearby, in their order.
  std::vector<int> cells_near(const Extent& extent) const;
  /// The active cells whose centres lie in a circle.
  std::vector<int> cells_within(const Point& middle, double radius) const;
  /// The faces of active cells on the outer boundary or, with `inner`, against inactive cells.
  std::vector<Face> rim(bool inner = false) const;
  /// The same face, as the cell beyond has it.
  Face twin(const Face& face) const { return grid ? Face{beyond(face), face.side ^ 1} : mesh.twin(face); }
  /// Which side of a raster a face of its rim is on; -1 against a hole in the data.
  int side_of(const Face& face) const;
  /// A cell's name and place, for a message.
  std::string describe(int cell) const;
};

/// How the numbers in a field's file are to be taken.
struct FieldRules {
  /// What the numbers measure, if a raster's own unit is to be converted.
  enum Measure { anything, height, speed, rain };

  std::optional<double> without_data = 0;  ///< What an active cell gets where a raster has no data.
  bool signed_values = false;
  Measure measure = anything;
  double unit = 1;    ///< In SI units: that of the result, and of numbers that have none.
  double period = 0;  ///< The seconds over which a depth of rain falls; 0 if unknown.
};

/// A value for each cell, or one for all.
struct Field {
  double uniform = 0;
  std::vector<double> values;

  double operator[](int cell) const { return values.empty() ? uniform : values[cell]; }
};

}  // namespace fluvia::flood
