#pragma once

#include "fluvia/keys.hpp"
#include "fluvia/simulation.hpp"

namespace fluvia::ode {

/// The keys of docs/ode.md. A table may stand for a driver's file or for `sweep.table`.
struct Model : CaseKeys {
  using CaseKeys::CaseKeys;
};

/// A step solves the next chunk of runs to their end, so it takes no duration, and `time` stays 0. Its values
/// are "runs" and "failed_runs", so far. It has no fields.
class Simulation : public BasicSimulation {
 public:
  /// Throws InputError if the model is at fault.
  explicit Simulation(const Model& model, const RunOptions& options = {});

  Simulation fork(const RunOptions& options = {});

 private:
  explicit Simulation(std::unique_ptr<run::LiveRun> live);
};

/// Runs a model as `fluvia ode` does.
RunOutcome simulate(const Model& model, const RunOptions& options = {});

}  // namespace fluvia::ode
