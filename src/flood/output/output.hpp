#pragma once

#include "flood/output/fluxos_files.hpp"
#include "flood/output/maps.hpp"
#include "flood/output/tables.hpp"

namespace fluvia::flood {

/// How far the growing files had come at a checkpoint.
struct OutputMarks {
  long long gauge_bytes = 0;
  long long balance_bytes = 0;
  long long discharge_bytes = 0;
  int frames = 0;
  int fluxos_frames = 0;
  double last_maps = NAN;  ///< When they were written.
  double last_gauges = NAN;

  void enter(run::StateSet& state);
};

/// The names of a case's result files, but for the frames.
std::vector<std::string> result_names(const Case& model);

/// Writes the maps of a run that was kept in memory.
void save_maps(const Case& model, const run::Recording& recording, run::Folder& folder);

/// Writes each result when it is due. All ranks make the same calls, and the root writes.
class Output {
 public:
  /// A resumed run cuts its files back to `kept`.
  Output(const Case& model, const Solver& solver, run::Destination& destination,
         const std::optional<OutputMarks>& kept);

  /// When something is next due, or the end.
  double next_time() const { return std::min({next_maps_, next_gauges_, model_.end}); }
  double next_maps_time() const { return std::min(next_maps_, model_.end); }
  /// Those of the gauges, the sections, the culverts and the pumps.
  std::map<std::string, double> gauge_values() const;
  void write_due();
  /// Writes all that has not been written for the solver's time, and the maxima.
  void finish();
  OutputMarks flush();

 private:
  bool wants_maps() const { return model_.output.geotiff || model_.output.vtk; }
  void write_maps();
  void write_gauges();

  const Case& model_;
  const Solver& solver_;
  run::Destination& destination_;
  std::optional<MapWriter> maps_;
  std::optional<FluxosWriter> fluxos_;
  std::optional<GaugeTables> gauges_;
  BalanceTable balance_;
  DischargeTable discharges_;
  double next_maps_;
  double next_gauges_;
  double last_maps_;
  double last_gauges_;
};

}  // namespace fluvia::flood
