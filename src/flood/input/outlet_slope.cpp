#include "flood/input/outlet_slope.hpp"

#include <algorithm>

namespace fluvia::flood {
namespace {

struct Sounding {
  double distance;
  double elevation;
};

/// NaN outside the terrain.
double ground_at(const Terrain& terrain, const Point& point) {
  const auto cell = terrain.cell_at(point);
  if (!cell || !terrain.active(*cell)) return NAN;
  return terrain.grid ? terrain.bed[*cell] : terrain.mesh.elevation(*cell, point);
}

/// The lowest ground across a strip that runs inland from a face, at growing distances. The strip is wide
/// enough to hold a channel that bends or crosses at an angle, and long enough for the fall to outweigh
/// noise.
std::vector<Sounding> valley_floor(const Terrain& terrain, const Face& face) {
  constexpr int half_width = 16;     // In cells.
  constexpr int least_length = 8;    // Likewise.
  constexpr double enough_fall = 1;  // In metres.
  const auto [from, to] = terrain.ends(face);
  const double spacing = terrain.grid ? terrain.area(face.cell) / terrain.length(face) : terrain.length(face);
  const Point inland = terrain.normal(face) * -spacing;
  std::vector<Point> starts;
  for (int k = -half_width; k <= half_width; ++k)
    starts.push_back((from + to + inland) * 0.5 + (to - from) * k);

  std::vector<Sounding> floor;
  for (int cells = 0;; cells += 1 + cells / least_length) {
    double lowest = INFINITY;
    std::erase_if(starts, [&](const Point& start) {  // A line ends where it leaves the terrain.
      const double elevation = ground_at(terrain, start + inland * cells);
      lowest = std::fmin(lowest, elevation);
      return std::isnan(elevation);
    });
    if (starts.empty()) return floor;
    floor.push_back({cells * spacing, lowest});
    if (cells >= least_length && std::abs(lowest - floor.front().elevation) > enough_fall) return floor;
  }
}

/// The slope of the line that fits best whatever a few bumps do: the median of the slopes between all pairs
/// of points, weighted by their distance (Jaeckel, Ann. Math. Statist. 43 (1972) 1449).
double median_slope(const std::vector<Sounding>& floor) {
  std::vector<std::pair<double, double>> slopes;
  double half_weight = 0;
  for (std::size_t far = 1; far < floor.size(); ++far) {
    for (std::size_t near = 0; near < far; ++near) {
      const double run = floor[far].distance - floor[near].distance;
      slopes.emplace_back((floor[far].elevation - floor[near].elevation) / run, run);
      half_weight += run / 2;
    }
  }
  std::ranges::sort(slopes);
  for (const auto& [slope, weight] : slopes) {
    half_weight -= weight;
    if (half_weight <= 0) return slope;
  }
  return 0;
}

/// The distance between the quartiles of the heights above a line.
double scatter_about(const std::vector<Sounding>& floor, double slope) {
  std::vector<double> heights;
  for (const auto& [distance, elevation] : floor) heights.push_back(elevation - slope * distance);
  std::ranges::sort(heights);
  return heights[3 * heights.size() / 4] - heights[heights.size() / 4];
}

}  // namespace

double outlet_slope(const Case& model, const Boundary& outflow, const Face& face) {
  constexpr double least_slope = 1e-6;
  if (model.manning[face.cell] == 0) return 0;
  if (outflow.slope) return *outflow.slope * outflow.slope_factor;
  const std::vector<Sounding> floor = valley_floor(model.terrain, face);
  const double slope = median_slope(floor);
  if (slope < least_slope) return 0;
  return slope * floor.back().distance > 2 * scatter_about(floor, slope) ? slope : 0;
}

}  // namespace fluvia::flood
