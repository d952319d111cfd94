#pragma once

#include "fluvia/keys.hpp"
#include "fluvia/simulation.hpp"

namespace fluvia::mhd {

/// The keys of docs/mhd.md, or a .par file of DPEcho. An initial value may be an array of the shape {z, y,
/// x}.
struct Model : CaseKeys {
  using CaseKeys::CaseKeys;
};

/// Its values are the columns of history.csv.
class Simulation : public BasicSimulation {
 public:
  /// Throws InputError if the model is at fault.
  explicit Simulation(const Model& model, const RunOptions& options = {});

  Simulation fork(const RunOptions& options = {});

 private:
  explicit Simulation(std::unique_ptr<run::LiveRun> live);
};

/// Runs a model as `fluvia mhd` does.
RunOutcome simulate(const Model& model, const RunOptions& options = {});

}  // namespace fluvia::mhd
