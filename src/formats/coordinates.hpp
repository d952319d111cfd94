#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

// Coordinate systems, through GDAL. x is always the easting or the longitude.

namespace fluvia::formats {

struct CoordinateSystem {
  std::string definition;  ///< WKT, or a code such as "EPSG:32756". Empty if unknown.
  std::string name;
  bool in_degrees = false;
  bool local = false;  ///< A site's own grid, which has no known place on the Earth.
  double metres_per_unit = 1;
  std::optional<double> metres_per_height_unit;  ///< If the system has a vertical part.

  bool known() const { return !definition.empty(); }
  bool in_metres() const { return !in_degrees && metres_per_unit == 1; }
};

/// The system of that definition, if there is one.
std::optional<CoordinateSystem> find_coordinate_system(const std::string& definition);

/// A site's own grid, in metres.
CoordinateSystem local_metres();

/// The same projection, counted in metres.
CoordinateSystem counted_in_metres(const CoordinateSystem& system);

/// The transverse Mercator projection, on the same datum, that is true to scale and to north at a point.
/// Throws InputError if the point has no place on the Earth.
CoordinateSystem centred_on(const CoordinateSystem& system, double x, double y);

/// Takes points from one system to another, datum included. It changes nothing if either is unknown, and only
/// the unit if either is local.
class Reprojection {
 public:
  Reprojection() = default;
  /// Throws InputError if GDAL knows no way between the two.
  Reprojection(const CoordinateSystem& from, const CoordinateSystem& to);

  bool moves_points() const { return transformation_ != nullptr || scale_ != 1; }
  /// A point that cannot be moved becomes infinite.
  void apply(std::span<double> x, std::span<double> y) const;

 private:
  std::shared_ptr<void> transformation_;
  double scale_ = 1;
};

}  // namespace fluvia::formats
