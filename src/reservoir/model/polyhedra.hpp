#pragma once

#include <map>
#include <span>
#include <vector>

#include "fluvia/error.hpp"
#include "reservoir/model/mesh.hpp"

namespace fluvia::reservoir {

/// Where cells meet: a face, or a line that fractures share. One side alone is an end of the grid or of a
/// fracture.
struct Junction {
  struct Side {
    int cell = 0;
    Point area;           ///< Outwards.
    double distance = 0;  ///< From the cell's centre, along `area`.
  };
  Point centre;
  std::vector<Side> sides;
};

/// The points of a cell, from 0 and in Gmsh's order.
using CellPoints = std::vector<int>;

/// The faces of a tetrahedron, a pyramid, a prism or a hexahedron; none for another number of points.
std::vector<CellPoints> faces_of(const CellPoints& cell);

/// An unstructured grid, in metres. Its fractures are triangles and quadrilaterals on faces between its
/// cells. They are cells too, numbered after the others, and take no volume from them.
class Polyhedra {
 public:
  /// Throws InputError at `where` if the cells do not fit together.
  Polyhedra(std::vector<Point> points, std::vector<CellPoints> cells,
            const std::vector<CellPoints>& fractures, std::span<const double> apertures,
            const Location& where);

  int size() const { return static_cast<int>(cells_.size()); }
  bool is_fracture(int cell) const { return cell >= first_fracture_; }
  const std::vector<Point>& points() const { return points_; }
  const CellPoints& points_of(int cell) const { return cells_[cell]; }
  const Point& centre(int cell) const { return centres_[cell]; }
  /// Its sizes are those of a block with the cell's proportions and volume.
  const CellShape& shape(int cell) const { return shapes_[cell]; }
  const std::vector<Junction>& junctions() const { return junctions_; }
  CellSide outer_side(int cell, int axis, bool forwards) const;

 private:
  void measure_cell(int cell, const Location& where);
  void measure_fracture(int cell, double aperture, const Location& where);
  /// Returns the edges of the faces on the boundary.
  std::vector<std::array<int, 2>> join_cells(std::span<const double> apertures, const Location& where);
  void join_fractures(std::span<const double> apertures, const std::vector<std::array<int, 2>>& outer_edges);
  void add_outer_side(const Junction& junction);

  std::vector<Point> points_;
  std::vector<CellPoints> cells_;
  int first_fracture_;
  std::vector<Point> centres_;
  std::vector<CellShape> shapes_;
  std::vector<Junction> junctions_;
  std::map<std::array<int, 3>, CellSide> outer_sides_;  ///< By cell, axis and sense.
};

}  // namespace fluvia::reservoir
