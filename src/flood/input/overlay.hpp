#pragma once

#include "flood/input/shapes.hpp"

// Finds the cells and faces that shapes lie on.

namespace fluvia::flood {

/// The active cells whose centres lie inside a shape's polygons and outside its holes.
std::vector<int> cells_inside(const Terrain& terrain, const Shape& shape);

/// Where a line passes between the anchors of two active cells.
struct Crossing {
  Face face;       ///< Of the cell on the line's left.
  Point normal;    ///< Of the line, to its right.
  double station;  ///< The distance along the line.
  double height;   ///< The line's own.
};

/// In the order along the line. Water that passes the line passes one of these faces.
std::vector<Crossing> crossings(const Terrain& terrain, const Path& line);

/// Whether any of the lines passes between two points.
bool are_parted(const std::vector<Path>& lines, const Point& near, const Point& far);

/// The length of the parts of a line that lie on active cells.
double length_on(const Terrain& terrain, const Path& line);

/// The point of a line that is nearest to another.
struct Foot {
  Point point;
  Point direction;  ///< Of the line there, of unit length.
  double station = 0;
  double distance = INFINITY;
  bool beyond_end = false;  ///< Whether the other point lies past an end of the line.
};

Foot foot_on(const Path& line, const Point& point);

}  // namespace fluvia::flood
