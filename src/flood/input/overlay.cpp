#include "flood/input/overlay.hpp"

#include <algorithm>
#include <set>

namespace fluvia::flood {
namespace {

struct RingEdge {
  Point low;
  Point high;
};

/// By their lower ends.
std::vector<RingEdge> ring_edges(const Shape& shape) {
  std::vector<RingEdge> edges;
  for (const Path& ring : shape.paths) {
    Point last = ring.points.back();
    for (const Point& point : ring.points) {
      edges.push_back(point.y < last.y ? RingEdge{point, last} : RingEdge{last, point});
      last = point;
    }
  }
  std::ranges::sort(edges, {}, [](const RingEdge& edge) { return edge.low.y; });
  return edges;
}

/// Calls `f(from, to)` for pieces of the part of a segment that lies over the terrain's extent. The pieces
/// are about `length` long.
template <class F>
void for_each_piece(const Extent& extent, const Point& from, const Point& to, double length, const F& f) {
  double first = 0;
  double last = 1;
  for (const auto axis : {&Point::x, &Point::y}) {
    const double run = to.*axis - from.*axis;
    if (run == 0) {
      if (from.*axis < extent.low.*axis || from.*axis > extent.high.*axis) return;
      continue;
    }
    const double at_low = (extent.low.*axis - from.*axis) / run;
    const double at_high = (extent.high.*axis - from.*axis) / run;
    first = std::max(first, std::min(at_low, at_high));
    last = std::min(last, std::max(at_low, at_high));
  }
  const auto pieces =
      static_cast<int>(std::ceil(std::max(last - first, 0.0) * (to - from).length() / length));
  const auto at = [&](int k) { return from + (to - from) * std::lerp(first, last, 1.0 * k / pieces); };
  for (int k = 0; k < pieces; ++k) f(at(k), at(k + 1));
}

double typical_spacing(const Terrain& terrain, const Extent& extent) {
  const Point size = extent.high - extent.low;
  return std::sqrt(size.x * size.y / terrain.cells());
}

/// The faces between active cells near a segment, each from the cell with the lower number.
std::set<Face> faces_near(const Terrain& terrain, const Extent& extent, const Point& from, const Point& to) {
  std::set<Face> faces;
  const double spacing = typical_spacing(terrain, extent);
  for_each_piece(extent, from, to, 2 * spacing, [&](const Point& start, const Point& end) {
    Extent box;
    for (const Point& point : {start, end}) {
      box.include(point - Point{spacing, spacing});
      box.include(point + Point{spacing, spacing});
    }
    for (const int cell : terrain.cells_near(box)) {
      for (int side = 0; side < terrain.sides(); ++side) {
        const Face face{cell, side};
        const int other = terrain.beyond(face);
        if (other >= 0 && terrain.active(other)) faces.insert(other > cell ? face : terrain.twin(face));
      }
    }
  });
  return faces;
}

/// People snap lines to the centres of cells. Moved by a few micrometres, a line passes each on one side.
constexpr Point nudge{3.1e-6, 1.9e-6};

/// The share of the way along a segment at which it passes between two points, if it does.
std::optional<double> passage(const Point& from, const Point& to, const Point& near, const Point& far) {
  const double before = cross(far - near, from - near);
  const double after = cross(far - near, to - near);
  const bool on_one_side = (cross(to - from, near - from) > 0) == (cross(to - from, far - from) > 0);
  if (on_one_side || (before > 0) == (after > 0)) return {};
  return before / (before - after);
}

}  // namespace

std::vector<int> cells_inside(const Terrain& terrain, const Shape& shape) {
  const std::vector<RingEdge> edges = ring_edges(shape);
  Extent box;
  for (const RingEdge& edge : edges) {
    box.include(edge.low);
    box.include(edge.high);
  }
  std::vector<int> cells = terrain.cells_near(box);
  if (!terrain.grid) std::ranges::sort(cells, {}, [&](int cell) { return terrain.centre(cell).y; });
  // A line sweeps north through the centres. A centre is inside if an odd number of edges lie to its west.
  std::vector<RingEdge> met;
  std::vector<double> cuts;
  std::vector<int> inside;
  auto next = edges.begin();
  double y = NAN;
  for (const int cell : cells) {
    const Point centre = terrain.centre(cell);
    if (centre.y != y) {
      y = centre.y;
      for (; next != edges.end() && next->low.y <= y; ++next) met.push_back(*next);
      std::erase_if(met, [&](const RingEdge& edge) { return edge.high.y <= y; });
      cuts.clear();
      for (const auto& [low, high] : met)
        cuts.push_back(std::lerp(low.x, high.x, (y - low.y) / (high.y - low.y)));
      std::ranges::sort(cuts);
    }
    if ((std::ranges::upper_bound(cuts, centre.x) - cuts.begin()) % 2 == 1) inside.push_back(cell);
  }
  return inside;
}

std::vector<Crossing> crossings(const Terrain& terrain, const Path& line) {
  const Extent extent = terrain.extent();
  std::vector<Crossing> found;
  double station = 0;
  for (std::size_t k = 1; k < line.points.size(); ++k) {
    const Point from = line.points[k - 1] + nudge;
    const Point to = line.points[k] + nudge;
    const Point run = to - from;
    for (const Face& face : faces_near(terrain, extent, from, to)) {
      const Point near = terrain.anchor(face.cell);
      const std::optional<double> share = passage(from, to, near, terrain.anchor(terrain.beyond(face)));
      if (!share) continue;
      const bool near_is_left = cross(run, near - from) > 0;
      found.push_back({.face = near_is_left ? face : terrain.twin(face),
                       .normal = Point{run.y, -run.x} * (1 / run.length()),
                       .station = station + *share * run.length(),
                       .height = std::lerp(line.heights[k - 1], line.heights[k], *share)});
    }
    station += run.length();
  }
  std::ranges::stable_sort(found, {}, &Crossing::station);
  return found;
}

bool are_parted(const std::vector<Path>& lines, const Point& near, const Point& far) {
  for (const Path& line : lines) {
    for (std::size_t k = 1; k < line.points.size(); ++k) {
      if (passage(line.points[k - 1] + nudge, line.points[k] + nudge, near, far)) return true;
    }
  }
  return false;
}

double length_on(const Terrain& terrain, const Path& line) {
  const Extent extent = terrain.extent();
  double length = 0;
  for (std::size_t k = 1; k < line.points.size(); ++k) {
    for_each_piece(extent, line.points[k - 1], line.points[k], typical_spacing(terrain, extent) / 8,
                   [&](const Point& from, const Point& to) {
                     const auto cell = terrain.cell_at((from + to) * 0.5);
                     if (cell && terrain.active(*cell)) length += (to - from).length();
                   });
  }
  return length;
}

Foot foot_on(const Path& line, const Point& point) {
  Foot nearest;
  double station = 0;
  for (std::size_t k = 1; k < line.points.size(); ++k) {
    const Point run = line.points[k] - line.points[k - 1];
    if (run.length() == 0) continue;
    const Point direction = run * (1 / run.length());
    const double ahead = dot(point - line.points[k - 1], direction);
    const double along = std::clamp(ahead, 0.0, run.length());
    const Point foot = line.points[k - 1] + direction * along;
    if (const double distance = (point - foot).length(); distance < nearest.distance) {
      const bool beyond_end = (k == 1 && ahead < along) || (k + 1 == line.points.size() && ahead > along);
      nearest = {foot, direction, station + along, distance, beyond_end};
    }
    station += run.length();
  }
  return nearest;
}

}  // namespace fluvia::flood
