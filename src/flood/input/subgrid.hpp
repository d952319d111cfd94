#pragma once

#include "flood/input/terrain.hpp"
#include "flood/physics/subgrid.hpp"

namespace fluvia::flood {

/// A piece of a face that has one bed.
struct Strip {
  double bed;
  double width;
  double manning;
};

/// The level of the water in each coarse cell, by its volume. The device has the same tables.
struct StorageCurves {
  std::vector<double> heights;      ///< For each cell, the level above its lowest point at each knot.
  std::vector<double> last_depths;  ///< For each cell, the mean depth at the last knot.
  std::vector<double> covers;       ///< For each cell, the area of its pixels over its own.

  Pool<double> pool(int cell, double mean_depth) const;
  double mean_depth(int cell, double height) const;
};

/// The DEM under cells that are wider than its own, which are called pixels here.
///
/// A cell's water spreads from its lowest pixel. So a pixel behind a crest in the same cell belongs to the
/// neighbour whose water reaches it first, and a face passes water only above the crests on the way to it
/// from the lowest pixels of both its cells. A bank therefore holds wherever it lies among the cells.
struct Subgrid {
  Terrain ground;
  Field manning;
  int columns = 1;  ///< Of pixels, in a cell.
  int rows = 1;
  std::vector<double> passes;   ///< By pixel: the level at which water gets there within its cell.
  std::vector<int> owners;      ///< By pixel: the cell whose water covers it, or -1.
  std::vector<double> reaches;  ///< By pixel: the level at which that water gets there.
  StorageCurves storage;

  /// The profile of a face of the coarse terrain. It is empty if no water can cross.
  std::vector<Strip> strips(const Terrain& coarse, const Face& face) const;
  /// Turns a field of pixels into one of cells. Each pixel counts by its `weight`, or alike where a cell's
  /// weights are all 0.
  Field mean(const Field& field, const Field& weight = {1}) const;
  /// The same, for a field of classes.
  Field commonest(const Field& field) const;
};

/// The crests of levees that are drawn as lines, by the faces of pixels. Each is there from both sides.
using PixelCrests = std::map<Face, double>;

/// Replaces a raster and its roughness by cells of so many columns and rows of it. The `crests` decide which
/// cell a pixel belongs to. They leave the faces' profiles alone, since a levee may be breached.
Subgrid coarsen(Terrain& terrain, Field& manning, int columns, int rows, const PixelCrests& crests = {});

}  // namespace fluvia::flood
