#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "reservoir/discretise/grid/transmissibility.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// A part of a cell along one axis, in shares of the cell's size.
struct Slice {
  int host = 0;  ///< The cell's position along that axis.
  double from = 0;
  double to = 1;
};

/// For each axis, the slices in their order.
using Slicing = std::array<std::vector<Slice>, 3>;

/// The mesh of the slices, with the Cartesian index of each of its cells' hosts.
struct SlicedMesh {
  Mesh mesh;
  std::vector<int> hosts;
};
SlicedMesh slice_mesh(const Mesh& mesh, const Slicing& slicing);

/// A local grid before it joins the case.
struct Refinement {
  std::string name;
  Location where;
  Slicing slicing;
  SlicedMesh cells;
  // For each of those cells.
  Conductors rock;
  std::vector<double> pore_volume;
};

/// How the main grid's cells were joined.
struct Joints {
  const Mesh& mesh;
  const Conductors& rock;
  Joining joining;
  std::optional<PinchOut> pinch;
};

/// Puts the cells and faces of the local grids in place of their hosts. What multipliers and edits have done
/// to a face of a host is done to its parts too. Throws InputError if two local grids touch.
void refine(Grid& grid, const Joints& joints, const std::vector<Refinement>& refinements);

}  // namespace fluvia::reservoir
