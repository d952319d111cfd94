#pragma once

#include <functional>

#include "cfd/input/ini.hpp"
#include "cfd/input/mesh.hpp"

namespace fluvia::cfd {

/// A part of the mesh. With neither member it is the whole.
struct Region {
  /// Which points it holds, if it is made of shapes.
  std::function<bool(const Point&)> shape;
  /// Which elements it holds, by group and by index in the whole mesh.
  std::vector<std::vector<bool>> elements;

  bool has_element(int group, int index) const { return elements.empty() || elements[group][index]; }
  bool has_point(int group, int index, const Point& point) const {
    return shape ? shape(point) : has_element(group, index);
  }
};

/// The key `region`: shapes that are added and subtracted, or the name of a boundary. An element belongs to
/// it if its centre or a node lies in the shapes, or if it has a face on the boundary.
Region read_region(Section& section, const Mesh& mesh);

/// The same for fields that are written, with `region-type` and `region-expand`.
Region read_written_region(Section& section, const Mesh& mesh);

}  // namespace fluvia::cfd
