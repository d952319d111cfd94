#include "flood/input/geometry.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace fluvia::flood {
namespace {

constexpr std::size_t most_in_a_leaf = 8;

}  // namespace

void Extent::include(const Point& point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y)};
}

bool Extent::meets(const Extent& other) const {
  return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
}

std::string Extent::text() const {
  return fmt::format("x {:.10g} to {:.10g}, y {:.10g} to {:.10g}", low.x, high.x, low.y, high.y);
}

Extent extent_of(const formats::RasterGrid& grid) {
  return {{grid.west, grid.south}, {grid.east(), grid.north()}};
}

std::vector<Point> reproject(const formats::Reprojection& how, std::vector<Point> points) {
  if (!how.moves_points()) return points;
  std::vector<double> x, y;
  for (const Point& point : points) {
    x.push_back(point.x);
    y.push_back(point.y);
  }
  how.apply(x, y);
  for (std::size_t k = 0; k < points.size(); ++k) points[k] = {x[k], y[k]};
  return points;
}

Point reproject(const formats::Reprojection& how, const Point& point) {
  return reproject(how, std::vector{point})[0];
}

Extent reproject(const formats::Reprojection& how, const Extent& extent) {
  constexpr int pieces = 16;  // An edge may bulge.
  std::vector<Point> outline;
  for (int k = 0; k <= pieces; ++k) {
    const Point along = extent.low + (extent.high - extent.low) * (1.0 * k / pieces);
    outline.insert(outline.end(), {{along.x, extent.low.y},
                                   {along.x, extent.high.y},
                                   {extent.low.x, along.y},
                                   {extent.high.x, along.y}});
  }
  Extent moved;
  for (const Point& point : reproject(how, outline)) moved.include(point);
  return moved;
}

ExtentTree::ExtentTree(const std::vector<Extent>& items) : order_(items.size()) {
  std::iota(order_.begin(), order_.end(), 0);
  build(0, order_, items);
}

void ExtentTree::build(std::size_t node, std::span<int> part, const std::vector<Extent>& items) {
  Extent all;
  for (const int item : part) {
    all.include(items[item].low);
    all.include(items[item].high);
  }
  bounds_.resize(std::max(bounds_.size(), node + 1));
  bounds_[node] = all;
  if (part.size() <= most_in_a_leaf) return;
  const Point size = all.high - all.low;
  const auto axis = size.x >= size.y ? &Point::x : &Point::y;
  const std::size_t half = part.size() / 2;
  std::ranges::nth_element(part, part.begin() + half, {},
                           [&](int item) { return items[item].middle().*axis; });
  build(2 * node + 1, part.first(half), items);
  build(2 * node + 2, part.subspan(half), items);
}

void ExtentTree::collect(std::size_t node, std::span<const int> part, const Extent& wanted,
                         std::vector<int>& found) const {
  if (!bounds_[node].meets(wanted)) return;
  if (part.size() <= most_in_a_leaf) {
    found.insert(found.end(), part.begin(), part.end());
    return;
  }
  collect(2 * node + 1, part.first(part.size() / 2), wanted, found);
  collect(2 * node + 2, part.subspan(part.size() / 2), wanted, found);
}

std::vector<int> ExtentTree::near(const Extent& wanted) const {
  std::vector<int> found;
  collect(0, order_, wanted, found);
  return found;
}

}  // namespace fluvia::flood
