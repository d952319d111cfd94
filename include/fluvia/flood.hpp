#pragma once

#include <optional>
#include <string>
#include <variant>

#include "fluvia/keys.hpp"
#include "fluvia/simulation.hpp"

namespace fluvia::flood {

/// The keys of docs/flood.md, or the modset.json of FLUXOS. An array may stand for a raster or for a table of
/// cells, a table for a series or for the gauges, and a mesh for `terrain.mesh`.
struct Model : CaseKeys {
  using CaseKeys::CaseKeys;
};

// A command holds a value from now on, in place of the case's number or series.

/// Give the one value that is of the boundary's kind, in metres or m³/s.
struct SetBoundary {
  std::string side;
  std::optional<double> discharge;
  std::optional<double> depth;
  std::optional<double> level;
};

struct SetInflow {
  int number = 0;  ///< Among the case's inflows, from 0.
  double discharge = 0;
};

struct SetRain {
  double mm_per_hour = 0;
};

using Instruction = std::variant<SetBoundary, SetInflow, SetRain>;

/// Its values are "stored", the volume of water, and each column of gauges.csv for each gauge, as in
/// "level:bridge".
class Simulation : public BasicSimulation {
 public:
  /// Throws InputError if the model is at fault.
  explicit Simulation(const Model& model, const RunOptions& options = {});

  /// Takes effect with the next step. Throws InputError, and changes nothing, if it does not fit the case.
  void apply(const Instruction& instruction);
  Simulation fork(const RunOptions& options = {});

 private:
  explicit Simulation(std::unique_ptr<run::LiveRun> live);
};

/// Runs a model as `fluvia flood` does.
RunOutcome simulate(const Model& model, const RunOptions& options = {});

}  // namespace fluvia::flood
