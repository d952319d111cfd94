#pragma once

#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/raster.hpp"

namespace fluvia::flood {

struct Point {
  double x = 0;
  double y = 0;

  Point operator-(const Point& b) const { return {x - b.x, y - b.y}; }
  double length() const { return std::hypot(x, y); }
};

inline double cross(const Point& a, const Point& b) { return a.x * b.y - a.y * b.x; }

/// A rectangle along the axes, which starts empty.
struct Extent {
  Point low{INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY};

  void include(const Point& point);
  std::string text() const;
};

Extent extent_of(const formats::RasterGrid& grid);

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

  /// The mean of the corners' elevations.
  double bed(int cell) const;
  bool holds(int cell, const Point& point) const;
};

/// The cells of a case, in the order of their file: a raster or else triangles.
struct Terrain {
  std::optional<formats::RasterGrid> grid;
  TriangleMesh mesh;
  std::vector<double> bed;  ///< NaN in a cell that takes no part.
  formats::CoordinateSystem coordinates;

  int cells() const { return static_cast<int>(bed.size()); }
  int sides() const { return grid ? 4 : 3; }
  bool active(int cell) const { return !std::isnan(bed[cell]); }
  int active_cells() const;

  Point centre(int cell) const;
  double area(int cell) const;
  /// The ends of a face, anticlockwise about its cell.
  std::array<Point, 2> ends(const Face& face) const;
  double length(const Face& face) const;
  /// The cell beyond a face, which may be inactive, or -1.
  int beyond(const Face& face) const;
  /// Half the perimeter over the area: what turns a celerity into a Courant number for a second.
  double narrowness(int cell) const;

  Extent extent() const;
  /// The cell that holds a point, which may be inactive.
  std::optional<int> cell_at(const Point& point) const;
  /// The active cells whose centres lie in a circle.
  std::vector<int> cells_within(const Point& middle, double radius) const;
  /// The faces of active cells on the outer boundary or, with `inner`, against inactive cells.
  std::vector<Face> rim(bool inner = false) const;
  /// A cell's name and place, for a message.
  std::string describe(int cell) const;
};

/// A value for each cell, or one for all.
struct Field {
  double uniform = 0;
  std::vector<double> values;

  double operator[](int cell) const { return values.empty() ? uniform : values[cell]; }
};

}  // namespace fluvia::flood
