#include "reservoir/discretise/grid/well_path.hpp"

#include <algorithm>
#include <cmath>
#include "reservoir/model/polyhedra.hpp"

namespace fluvia::reservoir {
namespace {

struct Bounds {
  Point low{INFINITY, INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY, -INFINITY};

  void include(const Point& point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  bool meets(const Bounds& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y &&
           low.z <= other.high.z && other.low.z <= high.z;
  }
};

Bounds bounds_of_column(const Mesh& mesh, int column) {
  Bounds bounds;
  for (const int cell : {column, column + mesh.size() - mesh.stride(2)}) {
    for (const Point& corner : mesh.corners(cell)) bounds.include(corner);
  }
  return bounds;
}

/// The shares of the way from `from` to `to` at which that enters and leaves a cell, whose sides count as
/// flat. A way along a side belongs to the cell beyond it.
std::array<double, 2> clip(const Corners& corners, const Point& from, const Point& to) {
  std::array<double, 2> inside{0, 1};
  for (int axis = 0; axis < 3; ++axis) {
    const int u = 1 << (axis + 1) % 3;
    const int v = 1 << (axis + 2) % 3;
    for (const int side : {0, 1}) {
      const int first = side << axis;
      const Point middle = face_centre(corners, axis, side);
      const Point normal =
          cross(corners[first + u + v] - corners[first], corners[first + v] - corners[first + u]);
      const Point outwards = dot(normal, middle - centre(corners)) < 0 ? -1 * normal : normal;
      const double height = dot(outwards, from - middle);
      const double rise = dot(outwards, to - from);
      if (rise > 0) inside[1] = std::min(inside[1], -height / rise);
      if (rise < 0) inside[0] = std::max(inside[0], -height / rise);
      if (rise == 0 && (height > 0 || (height == 0 && side == 1))) return {0, 0};
    }
  }
  return inside;
}

std::array<double, 3> along_axes(const Corners& corners, const Point& way) {
  std::array<double, 3> lengths{};
  for (int axis = 0; axis < 3; ++axis) {
    const Point span = face_centre(corners, axis, 1) - face_centre(corners, axis, 0);
    lengths[axis] = std::abs(dot(way, direction(span)));
  }
  return lengths;
}

using Columns = std::vector<std::pair<int, Bounds>>;
/// Passages, each with the share of the way at which it begins.
using Entries = std::vector<std::pair<double, Passage>>;

Entries enter_columns(const Mesh& mesh, const Columns& columns, const Point& from, const Point& to) {
  Bounds reach;
  reach.include(from);
  reach.include(to);
  Entries entered;
  for (const auto& [column, bounds] : columns) {
    for (int cell = column; cell < mesh.size() && bounds.meets(reach); cell += mesh.stride(2)) {
      const Corners corners = mesh.corners(cell);
      const auto [in, out] = clip(corners, from, to);
      if (out - in > 1e-9 && mesh.shape(cell).volume > 0)
        entered.emplace_back(in, Passage{cell, along_axes(corners, (out - in) * (to - from))});
    }
  }
  return entered;
}

Entries enter_polyhedra(const Polyhedra& cells, const Point& from, const Point& to) {
  // A way along a face or an edge is moved aside, so that one cell has it.
  const Point start = from + Point{1.0e-7, 2.3e-7, 3.7e-7};
  const Point way = to - from;
  std::vector<std::array<double, 2>> inside(cells.size(), {0, 1});
  for (const Junction& junction : cells.junctions()) {
    for (const auto& [cell, area, distance] : junction.sides) {
      const double height = dot(direction(area), start - cells.centre(cell)) - distance;
      const double rise = dot(direction(area), way);
      if (rise > 0) inside[cell][1] = std::min(inside[cell][1], -height / rise);
      if (rise < 0) inside[cell][0] = std::max(inside[cell][0], -height / rise);
      if (rise == 0 && height > 0) inside[cell][1] = 0;
    }
  }
  Entries entered;
  for (int cell = 0; cell < cells.size(); ++cell) {
    const auto [in, out] = inside[cell];
    const Point part = (out - in) * way;
    constexpr double least_length = 5e-6;  // Far more than the move aside, and less than any aperture.
    if (out > in && norm(part) > least_length)
      entered.emplace_back(in, Passage{cell, {std::abs(part.x), std::abs(part.y), std::abs(part.z)}});
  }
  return entered;
}

}  // namespace

std::vector<Passage> trace_path(const Mesh& mesh, const std::vector<Point>& path) {
  Bounds whole;
  for (const Point& point : path) whole.include(point);
  Columns columns;
  for (int column = 0; column < mesh.stride(2) && mesh.polyhedra() == nullptr; ++column) {
    if (const Bounds bounds = bounds_of_column(mesh, column); bounds.meets(whole))
      columns.emplace_back(column, bounds);
  }
  std::vector<Passage> passages;
  for (std::size_t leg = 1; leg < path.size(); ++leg) {
    Entries entered = mesh.polyhedra() != nullptr
                          ? enter_polyhedra(*mesh.polyhedra(), path[leg - 1], path[leg])
                          : enter_columns(mesh, columns, path[leg - 1], path[leg]);
    std::ranges::stable_sort(entered, {}, &std::pair<double, Passage>::first);
    for (const auto& [share, passage] : entered) {
      auto known = std::ranges::find(passages, passage.cell, &Passage::cell);
      if (known == passages.end()) known = passages.insert(known, {.cell = passage.cell});
      for (int axis = 0; axis < 3; ++axis) known->lengths[axis] += passage.lengths[axis];
    }
  }
  return passages;
}

}  // namespace fluvia::reservoir
