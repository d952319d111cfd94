#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/coordinates.hpp"

namespace fluvia::formats {

/// Where a raster lies. Cells count along rows from the west, and rows from the south.
struct RasterGrid {
  int columns = 0;
  int rows = 0;
  double west = 0;
  double south = 0;
  double dx = 1;
  double dy = 1;

  bool operator==(const RasterGrid&) const = default;
  int cells() const { return columns * rows; }
  double east() const { return west + columns * dx; }
  double north() const { return south + rows * dy; }
  /// The cell that holds a point. The outer edges count as inside.
  std::optional<int> cell_at(double x, double y) const;
  /// Whether the cells are the same, to a hundredth of their size.
  bool matches(const RasterGrid& other) const;
};

struct Raster {
  RasterGrid grid;
  CoordinateSystem coordinates;
  std::string unit;            ///< Of the values, if the file says.
  std::vector<double> values;  ///< NaN where there is no data.
  /// The other files that it is made of, such as a mosaic's tiles or a .prj file.
  std::vector<std::filesystem::path> parts;
};

/// Reads a raster of one band in any format that GDAL knows, with its scale and offset applied.
Raster read_raster(const std::filesystem::path& path);

/// Writes a compressed GeoTIFF in one step, in single precision unless it is `exact`. NaN becomes the nodata
/// value, -9999.
void write_geotiff(const std::filesystem::path& path, const RasterGrid& grid,
                   const CoordinateSystem& coordinates, std::span<const double> values,
                   const std::string& unit, bool exact = false);

}  // namespace fluvia::formats
