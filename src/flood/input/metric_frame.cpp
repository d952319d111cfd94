#include "flood/input/metric_frame.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/memory.hpp"

namespace fluvia::flood {
namespace {

/// Where a step along x and one along y take a point, after a reprojection.
std::array<Point, 2> moved_steps(const formats::Reprojection& how, const Point& at, const Point& step) {
  const auto moved = reproject(how, std::vector{at, at + Point{step.x, 0}, at + Point{0, step.y}});
  return {moved[1] - moved[0], moved[2] - moved[0]};
}

/// The largest relative error of a length in any direction, from the axes of Tissot's ellipse.
double distortion(const formats::CoordinateSystem& system, const Point& at) {
  const formats::Reprojection to_ground(system, formats::centred_on(system, at.x, at.y));
  const double metre = 1 / system.metres_per_unit;
  const auto [east, north] = moved_steps(to_ground, at, {metre, metre});
  const double mean = std::hypot(east.x + north.y, east.y - north.x) / 2;
  const double spread = std::hypot(east.x - north.y, east.y + north.x) / 2;
  return std::abs(mean - 1) + spread;
}

bool is_whole(double value) { return value > 0.5 && std::abs(value / std::round(value) - 1) < 1e-4; }

/// The side of a rectangle beyond which a point lies farthest: west, east, south or north.
signed char side_passed(const Extent& extent, const Point& point) {
  const std::array beyond = {extent.low.x - point.x, point.x - extent.high.x, extent.low.y - point.y,
                             point.y - extent.high.y};
  return static_cast<signed char>(std::ranges::max_element(beyond) - beyond.begin());
}

}  // namespace

formats::CoordinateSystem metric_system(const formats::CoordinateSystem& system, const Extent& extent) {
  constexpr double most_distortion = 0.01;
  const Point middle = extent.middle();
  if (system.known() && !system.local && (system.in_degrees || distortion(system, middle) > most_distortion))
    return formats::centred_on(system, middle.x, middle.y);
  return system.in_metres() ? system : formats::counted_in_metres(system);
}

void check_not_degrees(const Extent& extent, double spacing, const std::vector<double>& elevations,
                       const Location& where, std::vector<std::string>& notes) {
  if (extent.low.x < -180 || extent.high.x > 360 || extent.low.y < -90 || extent.high.y > 90) return;
  double low = INFINITY;
  double high = -INFINITY;
  for (const double z : elevations) {
    low = std::fmin(low, z);
    high = std::fmax(high, z);
  }
  const double size = (extent.high - extent.low).length();
  const bool cliff = extent.low.length() > 0 && high - low > 10 * size;
  // A model of a flume has small cells too, but it lies near its origin.
  const bool far_and_fine = spacing <= 0.25 && extent.middle().length() > 3 * size;
  if (!cliff && !far_and_fine) return;
  const bool in_arc_seconds = is_whole(spacing * 3600) && !is_whole(spacing * 1000);
  const bool surely = cliff || in_arc_seconds || spacing < 0.999e-3;
  const std::string what = fmt::format(
      "the coordinates ({}) {} be degrees; name their system in terrain.crs, such as \"EPSG:4326\", or "
      "\"local\" for metres",
      extent.text(), surely ? "seem to" : "are taken as metres, but may");
  if (surely) throw InputError(where, what);
  notes.push_back(fmt::format("{}: {}", where.text(), what));
}

void warp_dem(const formats::Raster& dem, Terrain& terrain) {
  const formats::Reprojection forth(dem.coordinates, terrain.coordinates);
  const formats::Reprojection back(terrain.coordinates, dem.coordinates);
  const Extent original = extent_of(dem.grid);
  const Extent extent = reproject(forth, original);
  const Point cell{dem.grid.dx, dem.grid.dy};
  const auto [east, north] = moved_steps(forth, original.middle() - cell * 0.5, cell);
  const double dx = east.length();
  const double dy = north.length();
  const double columns = std::max(std::round((extent.high.x - extent.low.x) / dx), 1.0);
  const double rows = std::max(std::round((extent.high.y - extent.low.y) / dy), 1.0);
  if (!(columns * rows < 2e9) || !std::isfinite(dx * dy))
    throw InputError(fmt::format("the raster ({}) cannot be reprojected to {}", original.text(),
                                 terrain.coordinates.name));
  require_memory(columns * rows * sizeof(double), "the reprojected raster", {});
  const Point corner = extent.middle() - Point{columns * dx, rows * dy} * 0.5;
  const formats::RasterGrid grid{
      static_cast<int>(columns), static_cast<int>(rows), corner.x, corner.y, dx, dy};
  terrain.grid = grid;
  std::vector<Point> centres(grid.columns);
  for (int row = 0; row < grid.rows; ++row) {
    for (int column = 0; column < grid.columns; ++column)
      centres[column] = terrain.centre(row * grid.columns + column);
    for (const Point& place : reproject(back, centres)) {
      const auto source = dem.grid.cell_at(place.x, place.y);
      terrain.bed.push_back(source ? dem.values[*source] : NAN);
      terrain.margins.push_back(source ? static_cast<signed char>(-1) : side_passed(original, place));
    }
  }
}

}  // namespace fluvia::flood
