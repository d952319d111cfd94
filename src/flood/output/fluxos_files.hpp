#pragma once

#include "flood/scheme/solver.hpp"
#include "formats/vtk_writer.hpp"
#include "run/folder.hpp"

namespace fluvia::flood {

/// The output files of FLUXOS: `<seconds>.txt` for a raster, `<seconds>.vtu` and timeseries.pvd for a mesh.
class FluxosWriter {
 public:
  /// `kept_frames` is an earlier result of `frames`.
  FluxosWriter(const Case& model, const Solver& solver, run::Folder& folder, int kept_frames);

  void write_frame();
  int frames() const { return series_ ? series_->frames() : 0; }

 private:
  const Case& model_;
  const Solver& solver_;
  run::Folder& folder_;
  formats::VtkMesh mesh_;
  std::optional<formats::VtkSeries> series_;
};

}  // namespace fluvia::flood
