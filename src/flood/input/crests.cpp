#include "flood/input/crests.hpp"

#include <algorithm>
#include <queue>
#include <utility>

namespace fluvia::flood {
namespace {

constexpr double least_crest = 0.1;  // Lower bumps, in metres, are a DEM's noise or a part of the roughness.

/// Calls `f(face, higher bed)` once for each face between two active triangles.
template <class F>
void for_each_inner_face(const Terrain& terrain, const F& f) {
  for (int cell = 0; cell < terrain.cells(); ++cell) {
    for (int side = 0; side < 3 && terrain.active(cell); ++side) {
      const int other = terrain.beyond({cell, side});
      if (other > cell && terrain.active(other))
        f(Face{cell, side}, std::max(terrain.bed[cell], terrain.bed[other]));
    }
  }
}

void raise_crest(TriangleMesh& mesh, const Face& face, double level) {
  double& crest = mesh.crests.emplace(face, level).first->second;
  mesh.crests[mesh.twin(face)] = crest = std::max(crest, level);
}

/// The pixels of a DEM whose centres lie in a triangle, or within a pixel of it. Pixel centres are at whole
/// coordinates.
class Patch {
 public:
  Patch(const formats::RasterGrid& grid, const std::vector<Point>& nodes,
        const std::array<int, 3>& triangle) {
    for (int k = 0; k < 3; ++k) {
      const Point& node = nodes[triangle[k]];
      corners_[k] = {(node.x - grid.west) / grid.dx - 0.5, (node.y - grid.south) / grid.dy - 0.5};
      box.include(corners_[k]);
    }
    box = {{std::max(std::ceil(box.low.x - 1), 0.0), std::max(std::ceil(box.low.y - 1), 0.0)},
           {std::min(box.high.x + 1, grid.columns - 1.0), std::min(box.high.y + 1, grid.rows - 1.0)}};
    if (cross(corners_[1] - corners_[0], corners_[2] - corners_[0]) < 0) std::swap(corners_[1], corners_[2]);
    for (int k = 0; k < 3; ++k) {
      const Point edge = corners_[(k + 1) % 3] - corners_[k];
      directions_[k] = edge * (1 / edge.length());
    }
  }

  Point middle() const { return (corners_[0] + corners_[1] + corners_[2]) * (1. / 3); }

  bool holds(const Point& pixel) const {
    const auto inside = [&](int k) { return cross(directions_[k], pixel - corners_[k]) >= -1; };
    return box.meets({pixel, pixel}) && inside(0) && inside(1) && inside(2);
  }

  Extent box;

 private:
  std::array<Point, 3> corners_;
  std::array<Point, 3> directions_;
};

/// Finds how high water must rise on a DEM to pass between triangles. Each triangle stands for one pixel, so
/// a levee that divides the DEM divides the triangles too, and leaves no gap.
class PassFinder {
 public:
  PassFinder(const formats::Raster& dem, const std::vector<Point>& nodes, const Terrain& terrain)
      : dem_(dem), nodes_(nodes), terrain_(terrain), homes_(terrain.cells(), -1), visits_(dem.values.size()) {
    for (int cell = 0; cell < terrain.cells(); ++cell) {
      if (terrain.active(cell)) homes_[cell] = home_of(cell);
    }
  }

  /// The lowest level, from `least` up, at which two neighbours are joined within their own patches; NaN if
  /// gaps in the data part them. The search heads straight for its goal while it can stay that low.
  double pass(int from, int to, double least) {
    if (homes_[from] < 0 || homes_[to] < 0) return NAN;
    const Patch first = patch(from);
    const Patch second = patch(to);
    const Point goal = place(homes_[to]);
    using Step = std::tuple<double, double, int>;  // The level, the square of the way left, and the pixel.
    std::priority_queue<Step, std::vector<Step>, std::greater<>> open;
    ++search_;
    const auto visit = [&](const Point& at, double level) {
      if (!first.holds(at) && !second.holds(at)) return;
      const int pixel = index(at);
      if (std::exchange(visits_[pixel], search_) == search_ || std::isnan(dem_.values[pixel])) return;
      open.emplace(std::max(level, dem_.values[pixel]), dot(goal - at, goal - at), pixel);
    };
    for (visit(place(homes_[from]), least); !open.empty();) {
      const auto [level, left, pixel] = open.top();
      if (pixel == homes_[to]) return level;
      open.pop();
      for (const Point& step : {Point{1, 0}, Point{-1, 0}, Point{0, 1}, Point{0, -1}})
        visit(place(pixel) + step, level);
    }
    return NAN;
  }

 private:
  Patch patch(int cell) const { return {dem_.grid, nodes_, terrain_.mesh.corners[cell]}; }
  int index(const Point& at) const {
    return static_cast<int>(at.y) * dem_.grid.columns + static_cast<int>(at.x);
  }

  Point place(int pixel) const {
    const int row = pixel / dem_.grid.columns;
    return {1.0 * (pixel % dem_.grid.columns), 1.0 * row};
  }

  /// The pixel nearest the middle that is about as low as the bed, and so not on a levee; or else the lowest.
  int home_of(int cell) const {
    const Patch around = patch(cell);
    const double low_enough = terrain_.bed[cell] + least_crest / 2;
    std::tuple<double, double, int> best{INFINITY, 0, -1};
    for (int row = static_cast<int>(around.box.low.y); row <= around.box.high.y; ++row) {
      for (int column = static_cast<int>(around.box.low.x); column <= around.box.high.x; ++column) {
        const Point at{1.0 * column, 1.0 * row};
        const double elevation = dem_.values[index(at)];
        if (std::isnan(elevation) || !around.holds(at)) continue;
        const Point away = at - around.middle();
        best = std::min(best, {std::max(elevation, low_enough), dot(away, away), index(at)});
      }
    }
    return std::get<2>(best);
  }

  const formats::Raster& dem_;
  const std::vector<Point>& nodes_;
  const Terrain& terrain_;
  std::vector<int> homes_;
  std::vector<int> visits_;  ///< The last search that reached each pixel.
  int search_ = 0;
};

}  // namespace

void find_ridges(Terrain& terrain) {
  TriangleMesh& mesh = terrain.mesh;
  for_each_inner_face(terrain, [&](const Face& face, double bed) {
    const auto& corners = mesh.corners[face.cell];
    const double lower_end =
        std::min(mesh.elevations[corners[face.side]], mesh.elevations[corners[(face.side + 1) % 3]]);
    if (lower_end > bed + 1e-6) raise_crest(mesh, face, lower_end);
  });
}

FoundCrests find_crests(const formats::Raster& dem, const std::vector<Point>& nodes, Terrain& terrain) {
  PassFinder finder(dem, nodes, terrain);
  FoundCrests found;
  for_each_inner_face(terrain, [&](const Face& face, double bed) {
    const double level = finder.pass(face.cell, terrain.beyond(face), bed + least_crest);
    if (!(level > bed + least_crest)) return;
    raise_crest(terrain.mesh, face, level);
    ++found.faces;
    if (level - bed > found.height) found = {found.faces, level - bed, face.cell};
  });
  return found;
}

}  // namespace fluvia::flood
