#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/vtk_writer.hpp"
#include "run/report/content.hpp"

namespace fluvia::run::report {

/// What one view shows of a mesh.
struct Cut {
  std::string name;
  std::vector<int> cells;
  int across = 0;  ///< The axis of the picture's width.
  int up = 1;      ///< That of its height; -1 for a profile.
  /// Where the plane lies on the third axis. Without one, whole cells are projected.
  std::optional<double> level;
  bool stretched = false;
};

/// 0 for a cell that is not a volume.
int corners_of_volume(formats::VtkCell kind);

/// The line, the plane, or three slices through the middle of a volume.
std::vector<Cut> geometric_cuts(const formats::VtkMesh& mesh);

/// Layers and two sections of a reservoir, from each cell's I, J and K.
std::vector<Cut> logical_cuts(const formats::VtkMesh& mesh,
                              const std::array<std::vector<double>, 3>& indices);

/// The points of a cell.
std::span<const int> nodes_of(const formats::VtkMesh& mesh, int cell);

/// A pixel names its cell or, with `by_point`, the nearest point of its cell.
View draw(const formats::VtkMesh& mesh, const Cut& cut, bool by_point, ViewLimits limits);

}  // namespace fluvia::run::report
