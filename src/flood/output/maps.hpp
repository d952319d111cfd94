#pragma once

#include "flood/output/map_values.hpp"
#include "formats/vtk_writer.hpp"
#include "run/folder.hpp"

namespace fluvia::flood {

/// The active cells, in their order, with their corners at the bed.
formats::VtkMesh vtk_mesh(const Terrain& terrain);

/// Keeps the value, or the row of values, of each active cell.
std::vector<double> of_active_cells(const Terrain& terrain, const std::vector<double>& values);

/// GeoTIFF and VTK files of the water at one time, and of its maxima. The root alone has one.
class MapWriter {
 public:
  /// `kept_frames` is an earlier result of `frames`. With `exact`, GeoTIFFs keep double precision.
  MapWriter(const Case& model, run::Folder& folder, int kept_frames, bool exact);

  void write_frame(double time, const Maps& maps);
  void write_maxima(const Maps& maps);
  int frames() const { return series_ ? series_->frames() : 0; }

 private:
  void rasterize_mesh();
  /// Writes each GeoTIFF, whose name gets the `ending`, and then the VTK file.
  void write(const Maps& maps, const std::string& ending, const std::string& vtk_file);

  const Case& model_;
  run::Folder& folder_;
  bool exact_;
  formats::RasterGrid grid_;
  std::vector<int> pixel_cells_;  ///< The triangle under each pixel, or -1.
  formats::VtkMesh mesh_;
  std::optional<formats::VtkSeries> series_;  ///< If VTK files are or were wanted.
};

}  // namespace fluvia::flood
