#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "formats/raster.hpp"

namespace fluvia::flood {

struct Point {
  double x = 0;
  double y = 0;

  Point operator+(const Point& b) const { return {x + b.x, y + b.y}; }
  Point operator-(const Point& b) const { return {x - b.x, y - b.y}; }
  Point operator*(double factor) const { return {x * factor, y * factor}; }
  double length() const { return std::hypot(x, y); }
};

inline double cross(const Point& a, const Point& b) { return a.x * b.y - a.y * b.x; }
inline double dot(const Point& a, const Point& b) { return a.x * b.x + a.y * b.y; }

/// A line, a ring or a single point, in the coordinates of the terrain.
struct Path {
  std::vector<Point> points;
  std::vector<double> heights;  ///< In metres; NaN where there are none.
};

/// A rectangle along the axes, which starts empty.
struct Extent {
  Point low{INFINITY, INFINITY};
  Point high{-INFINITY, -INFINITY};

  void include(const Point& point);
  bool meets(const Extent& other) const;
  Point middle() const { return (low + high) * 0.5; }
  std::string text() const;
};

Extent extent_of(const formats::RasterGrid& grid);

std::vector<Point> reproject(const formats::Reprojection& how, std::vector<Point> points);
Point reproject(const formats::Reprojection& how, const Point& point);
/// The least rectangle around the moved one.
Extent reproject(const formats::Reprojection& how, const Extent& extent);

/// Finds, among many rectangles, those that meet another, in a time that grows with the logarithm of their
/// number.
class ExtentTree {
 public:
  explicit ExtentTree(const std::vector<Extent>& items);

  /// The indices of all that meet `wanted`, and of a few more nearby, in no order.
  std::vector<int> near(const Extent& wanted) const;

 private:
  void build(std::size_t node, std::span<int> part, const std::vector<Extent>& items);
  void collect(std::size_t node, std::span<const int> part, const Extent& wanted,
               std::vector<int>& found) const;

  std::vector<int> order_;
  std::vector<Extent> bounds_;  ///< Node k has the halves 2k + 1 and 2k + 2.
};

}  // namespace fluvia::flood
