#pragma once

#include "flood/scheme/solver.hpp"
#include "formats/vtk_writer.hpp"
#include "run/folder.hpp"

namespace fluvia::flood {

/// The active cells, in their order, with their corners at the bed.
formats::VtkMesh vtk_mesh(const Terrain& terrain);

/// Keeps the values of the active cells.
std::vector<double> of_active_cells(const Terrain& terrain, const std::vector<double>& values);

/// GeoTIFF and VTK files of the water at one time, and of its maxima.
class MapWriter {
 public:
  /// `kept_frames` is an earlier result of `frames`.
  MapWriter(const Case& model, const Solver& solver, run::Folder& folder, int kept_frames);

  void write_frame();
  void write_maxima();
  int frames() const { return series_ ? series_->frames() : 0; }

 private:
  bool writes_vtk() const { return series_ && model_.output.vtk; }
  void rasterize_mesh();
  /// Writes a GeoTIFF at once, and keeps the values for the next VTK file.
  void add(const std::string& name, const std::string& ending, const std::vector<double>& values,
           const std::string& unit);
  void write_vtk(const std::string& file);

  const Case& model_;
  const Solver& solver_;
  run::Folder& folder_;
  formats::RasterGrid grid_;
  std::vector<int> pixel_cells_;  ///< The triangle under each pixel, or -1.
  formats::VtkMesh mesh_;
  formats::VtkData data_;
  std::optional<formats::VtkSeries> series_;  ///< On the root, if VTK files are or were wanted.
};

}  // namespace fluvia::flood
