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

/// An open raster in any format that GDAL knows. Faults are InputErrors.
class RasterFile {
 public:
  /// `part` is GDAL's name for one of several rasters that the file holds.
  explicit RasterFile(const std::filesystem::path& path, const std::string& part = "");

  int bands() const;
  /// An item of the metadata of a band or, for band 0, of the whole. Empty if there is none.
  std::string metadata(const std::string& name, int band = 0, const char* domain = nullptr) const;
  /// The band of that number, from 1, with its scale and offset applied.
  Raster read(int number) const;
  /// The first band's numbers, for an array that lies nowhere.
  std::vector<double> numbers() const;

 private:
  std::filesystem::path path_;
  std::shared_ptr<void> dataset_;
};

/// Reads a raster that has one band.
Raster read_raster(const std::filesystem::path& path);

struct GeoTiffOptions {
  bool exact = false;            ///< In double precision, instead of single.
  bool cloud_optimised = false;  ///< In tiles, with overviews.
};

/// Writes a compressed GeoTIFF in one step. NaN becomes the nodata value, -9999.
void write_geotiff(const std::filesystem::path& path, const RasterGrid& grid,
                   const CoordinateSystem& coordinates, std::span<const double> values,
                   const std::string& unit, GeoTiffOptions how = {});

}  // namespace fluvia::formats
