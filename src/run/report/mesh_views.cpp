#include "run/report/mesh_views.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

namespace fluvia::run::report {
namespace {

using formats::VtkCell;
using formats::VtkMesh;
using Point = std::array<double, 3>;

constexpr int most_layers = 10;
constexpr double longest_side = 720;

struct Range {
  double low = std::numeric_limits<double>::infinity();
  double high = -low;

  void include(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double size() const { return high - low; }
};

Point point_of(const VtkMesh& mesh, std::size_t node) {
  return {mesh.points[3 * node], mesh.points[3 * node + 1], mesh.points[3 * node + 2]};
}

/// Visits where a plane meets the lines between the points. They span its cut through the convex hull.
template <class Visit>
void for_each_crossing(const std::vector<Point>& points, int axis, double level, Visit visit) {
  for (const Point& a : points) {
    if (a[axis] > level) continue;
    for (const Point& b : points) {
      if (b[axis] <= level) continue;
      const double share = (level - a[axis]) / (b[axis] - a[axis]);
      visit(Point{a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])});
    }
  }
}

/// Points whose hull is what the view shows of a cell.
void outline(const VtkMesh& mesh, const Cut& cut, int cell, std::vector<Point>& corners,
             std::vector<Point>& points) {
  std::span<const int> nodes = nodes_of(mesh, cell);
  if (cut.level) nodes = nodes.first(corners_of_volume(mesh.kinds[cell]));
  corners.clear();
  for (const int node : nodes) corners.push_back(point_of(mesh, node));
  points.clear();
  if (!cut.level) {
    // Half of a hexahedron's corners often hide behind the others.
    const auto hides = [&](const Point& a, const Point& b) {
      return cut.up >= 0 && a[cut.across] == b[cut.across] && a[cut.up] == b[cut.up];
    };
    for (const Point& corner : corners) {
      if (std::ranges::none_of(points, [&](const Point& point) { return hides(point, corner); }))
        points.push_back(corner);
    }
    return;
  }
  for_each_crossing(corners, 3 - cut.across - cut.up, *cut.level,
                    [&](const Point& at) { points.push_back(at); });
}

Range range_of(const std::vector<Point>& points, int axis) {
  Range range;
  for (const Point& point : points) range.include(point[axis]);
  return range;
}

int nearest_node(const VtkMesh& mesh, int cell, const Point& at) {
  const auto distance = [&](int node) {
    const Point p = point_of(mesh, node);
    return (p[0] - at[0]) * (p[0] - at[0]) + (p[1] - at[1]) * (p[1] - at[1]) +
           (p[2] - at[2]) * (p[2] - at[2]);
  };
  return std::ranges::min(nodes_of(mesh, cell), {}, distance);
}

/// The pixels, first and past the last, whose centres lie in a range.
std::pair<int, int> pixels_in(const Range& range, double start, double size, int count) {
  const auto at = [&](double x) {
    return static_cast<int>(std::clamp<double>(std::ceil((x - start) / size - 0.5), 0, count));
  };
  return {at(range.low), at(range.high)};
}

void paint(const VtkMesh& mesh, const Cut& cut, bool by_point, View& view) {
  view.pixels.assign(static_cast<std::size_t>(view.width) * view.height, -1);
  const double dx = (view.right - view.left) / view.width;
  const double dy = (view.top - view.bottom) / view.height;
  std::vector<Point> corners;
  std::vector<Point> points;
  for (const int cell : cut.cells) {
    outline(mesh, cut, cell, corners, points);
    const auto [first_row, end_row] =
        cut.up < 0 ? std::pair(0, 1) : pixels_in(range_of(points, cut.up), view.bottom, dy, view.height);
    for (int row = first_row; row < end_row; ++row) {
      const double y = view.bottom + (row + 0.5) * dy;
      Range span = cut.up < 0 ? range_of(points, cut.across) : Range{};
      if (cut.up >= 0)
        for_each_crossing(points, cut.up, y, [&](const Point& at) { span.include(at[cut.across]); });
      Point at = points.front();
      if (cut.up >= 0) at[cut.up] = y;
      const auto [first, end] = pixels_in(span, view.left, dx, view.width);
      int* const pixels = &view.pixels[static_cast<std::size_t>(row) * view.width];
      if (!by_point && first < end) std::fill(pixels + first, pixels + end, cell);
      for (int column = first; by_point && column < end; ++column) {
        at[cut.across] = view.left + (column + 0.5) * dx;
        pixels[column] = nearest_node(mesh, cell, at);
      }
    }
  }
}

std::array<Range, 3> bounds_of(const VtkMesh& mesh, const std::vector<int>& cells) {
  std::array<Range, 3> bounds;
  for (const int cell : cells) {
    for (const int node : nodes_of(mesh, cell)) {
      for (int axis = 0; axis < 3; ++axis) bounds[axis].include(mesh.points[std::size_t{3} * node + axis]);
    }
  }
  return bounds;
}

}  // namespace

std::span<const int> nodes_of(const VtkMesh& mesh, int cell) {
  const int first = cell == 0 ? 0 : mesh.ends[cell - 1];
  return std::span(mesh.connectivity).subspan(first, mesh.ends[cell] - first);
}

int corners_of_volume(VtkCell kind) {
  using enum VtkCell;
  if (kind == hexahedron || kind == lagrange_hexahedron) return 8;
  if (kind == wedge || kind == lagrange_wedge) return 6;
  if (kind == pyramid) return 5;
  return kind == tetrahedron || kind == lagrange_tetrahedron ? 4 : 0;
}

std::vector<Cut> geometric_cuts(const VtkMesh& mesh) {
  if (mesh.kinds.empty() || mesh.kinds[0] == VtkCell::lagrange_curve) return {};
  std::vector<int> all(mesh.kinds.size());
  std::iota(all.begin(), all.end(), 0);
  std::array<Range, 3> bounds;
  for (std::size_t k = 0; k < mesh.points.size(); ++k) bounds[k % 3].include(mesh.points[k]);
  const int widest = static_cast<int>(std::ranges::max_element(bounds, {}, &Range::size) - bounds.begin());
  if (mesh.kinds[0] == VtkCell::line) return {{"Profile", all, widest, -1}};
  const auto is_flat = [&](int axis) { return bounds[axis].size() <= 1e-12 * bounds[widest].size(); };
  if (corners_of_volume(mesh.kinds[0]) == 0)
    return {{"Map", all, is_flat(0) ? 1 : 0, is_flat(0) || is_flat(1) ? 2 : 1}};
  std::vector<Cut> cuts;
  for (const int normal : {2, 1, 0}) {
    // Just off the middle, where a plane would lie in the faces of a regular grid.
    const double middle = (bounds[normal].low + bounds[normal].high) / 2;
    const double level = middle + 1e-6 * bounds[normal].size();
    Cut cut{fmt::format("Slice at {} = {:.4g}", "xyz"[normal], middle),
            {},
            normal == 0 ? 1 : 0,
            normal == 2 ? 1 : 2,
            level};
    for (const int cell : all) {
      Range range;
      for (const int node : nodes_of(mesh, cell).first(corners_of_volume(mesh.kinds[cell])))
        range.include(mesh.points[std::size_t{3} * node + normal]);
      if (range.low <= level && level < range.high) cut.cells.push_back(cell);
    }
    if (!cut.cells.empty()) cuts.push_back(std::move(cut));
  }
  return cuts;
}

std::vector<Cut> logical_cuts(const VtkMesh& mesh, const std::array<std::vector<double>, 3>& indices) {
  std::array<std::map<int, std::vector<int>>, 3> planes;
  for (int axis = 0; axis < 3; ++axis) {
    for (int cell = 0; cell < std::ssize(indices[axis]); ++cell)
      planes[axis][static_cast<int>(indices[axis][cell])].push_back(cell);
  }
  std::vector<Cut> cuts;
  const bool has_depth = planes[2].size() > 1;
  if (!has_depth || (planes[0].size() > 1 && planes[1].size() > 1)) {
    for (const int k : spread(std::ssize(planes[2]), most_layers)) {
      const auto& [layer, cells] = *std::next(planes[2].begin(), k);
      cuts.push_back({fmt::format("Layer K = {}", layer), cells});
    }
  }
  for (const int axis : {1, 0}) {
    if (!has_depth || (planes[1 - axis].size() == 1 && (axis == 0 || planes[axis].size() > 1))) continue;
    const auto& [index, cells] = *std::next(planes[axis].begin(), std::ssize(planes[axis]) / 2);
    const std::array<Range, 3> bounds = bounds_of(mesh, cells);
    cuts.push_back({fmt::format("Section {} = {}", "IJ"[axis], index),
                    cells,
                    bounds[0].size() >= bounds[1].size() ? 0 : 1,
                    2,
                    {},
                    true});
  }
  return cuts;
}

View draw(const VtkMesh& mesh, const Cut& cut, bool by_point, ViewLimits limits) {
  const std::array<Range, 3> bounds = bounds_of(mesh, cut.cells);
  const Range& x = bounds[cut.across];
  const Range y = cut.up < 0 ? Range{0, x.size()} : bounds[cut.up];
  View view{cut.name,
            std::string(1, "xyz"[cut.across]),
            cut.up < 0 ? "" : std::string(1, "xyz"[cut.up]),
            x.low,
            x.high,
            y.low,
            y.high};
  view.axes = {cut.across, cut.up};
  const double aspect = x.size() / y.size();
  view.stretched = cut.stretched || !(aspect < 8 && aspect > 0.125);
  const double shape = view.stretched ? 2 : aspect;
  const auto resize = [&](double side) {
    view.width = std::max(2, static_cast<int>(side * std::min(shape, 1.0)));
    view.height = cut.up < 0 ? 1 : std::max(2, static_cast<int>(side / std::max(shape, 1.0)));
  };
  double places = 0;
  for (const int cell : cut.cells) places += by_point ? static_cast<double>(nodes_of(mesh, cell).size()) : 1;
  // A row of pixels crosses about the root of the number of places.
  const double ratio = std::max(shape, 1 / shape);
  const double all_distinct = std::sqrt(std::min(limits.places, limits.runs) * ratio);
  view.reduced = places > limits.places;
  double side = view.reduced ? all_distinct
                             : std::clamp(limits.runs * std::sqrt(ratio / places),
                                          std::min(all_distinct, longest_side), longest_side);
  if (cut.up < 0) side = std::min(limits.places, 4096);
  for (;; side *= 0.8) {
    resize(side);
    paint(mesh, cut, by_point, view);
    int runs = 1;
    for (std::size_t k = 1; k < view.pixels.size(); ++k) runs += view.pixels[k] != view.pixels[k - 1];
    if (runs <= limits.runs) return view;
  }
}

}  // namespace fluvia::run::report
