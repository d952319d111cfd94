#pragma once

#include <string>

#include "reservoir/summary/summary.hpp"

namespace fluvia::reservoir {

struct OutputOptions {
  std::string name = "CASE";  ///< The stem of the ECLIPSE files.
  /// When the cell fields are written: "deck" (as RPTRST asks, and at the start), "all", "last" or "none".
  /// The end of the run is always among them, except for "none".
  std::string fields = "deck";
  bool vtk = true;
  bool eclipse = true;
  bool exact = false;    ///< Whether the VTK files keep double precision.
  bool overlap = false;  ///< Whether another thread writes the cell fields, while the run goes on.

  /// Whether a run writes the fields after that many report steps, even if it does not end there.
  bool has_fields(const Case& model, int step) const {
    if (fields == "all") return true;
    return fields == "deck" && (step == 0 || model.reporting.fields_wanted[step - 1]);
  }
};

/// What a time step has taken, with the attempts that failed. Times are in seconds.
struct StepEffort {
  double end = 0;
  double length = 0;
  long long newton_iterations = 0;
  long long linear_iterations = 0;
  long long cuts = 0;
};

/// Takes the results of a run, into files or into memory.
class Output {
 public:
  virtual ~Output() = default;

  /// Called for the initial state and for each report time.
  virtual void write(const Readings& results) = 0;
  /// Writes the row and the frame of the time at which the run ends or stops, unless `write` has.
  virtual void write_last(const Readings& results) = 0;
  /// Called after each time step.
  virtual void write_effort(const StepEffort&) {}
  /// Returns once all is written. Files then survive a kill.
  virtual void settle() {}
};

}  // namespace fluvia::reservoir
