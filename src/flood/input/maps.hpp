#pragma once

#include <filesystem>

#include "flood/input/case.hpp"
#include "fluvia/data.hpp"
#include "fluvia/error.hpp"

// Reads what lies on the terrain, for either kind of case file. Each function that takes a case enters in it
// the files that it reads and the notes that they call for.

namespace fluvia::flood {

/// Takes a raster's value at the centre of each cell of a terrain, whatever its grid and its coordinate
/// system. It remembers where the centres lay on the last grid, which serves a whole series of rasters.
class RasterSampler {
 public:
  explicit RasterSampler(const Terrain& terrain) : terrain_(terrain) {}

  /// NaN where there is no data. Throws InputError if the raster does not cover the active cells.
  std::vector<double> sample(const formats::Raster& raster, const std::filesystem::path& file);
  /// A raster, or a CSV table of cells and values.
  Field read(const std::filesystem::path& file, const FieldRules& rules, std::vector<std::string>& notes);
  Field read(const RainMap& map, std::vector<std::string>& notes);
  /// A program's array, which the key `name` holds: by triangle, or on the DEM's grid with its northern row
  /// first.
  Field take(const NumberArray& array, const std::string& name, const FieldRules& rules,
             std::vector<std::string>& notes);
  /// Those of the raster that was read last.
  const std::vector<std::filesystem::path>& parts() const { return parts_; }

 private:
  std::vector<double> convert(formats::Raster raster, const std::filesystem::path& file,
                              const FieldRules& rules, std::vector<std::string>& notes);
  Field checked(std::vector<double> values, const std::filesystem::path& file, const FieldRules& rules,
                std::vector<std::string>& notes) const;
  void find_pixels(const formats::Raster& raster, const Location& where);

  const Terrain& terrain_;
  std::optional<formats::RasterGrid> grid_;
  std::string definition_;
  bool reprojected_ = false;
  std::vector<std::filesystem::path> parts_;
  std::vector<int> pixels_;  ///< By cell; empty if the raster has the terrain's own grid.
};

/// By cell of the ground.
Field read_field(const std::filesystem::path& file, const FieldRules& rules, Case& model);

/// The active cell that holds a point, which is given in the case's coordinates. `what` names the point in
/// the error.
int locate(const Terrain& terrain, const Point& point, const std::string& what, const Location& where);

/// The same, on the ground. Where a levee runs between the point and the centre of its cell, it is the
/// nearest cell on the point's own side.
int locate(const Case& model, const Point& point, const std::string& what, const Location& where);

Gauge place_gauge(const Case& model, const std::string& id, const Point& point, const Location& where);

/// The ground's cells of an inflow: those in a circle, up to any levee, or else the one at its middle.
std::vector<int> inflow_cells(const Case& model, const Point& middle, double radius, const Location& where);

}  // namespace fluvia::flood
