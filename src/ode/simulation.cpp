#include "fluvia/ode.hpp"

#include "ode/batch_run.hpp"
#include "run/live_run.hpp"

namespace fluvia::ode {

Simulation::Simulation(const Model& model, const RunOptions& options)
    : BasicSimulation(std::make_unique<run::LiveRun>("ode", run::input_name(model), options,
                                                     run::opener<BatchRun>(model))) {}

Simulation::Simulation(std::unique_ptr<run::LiveRun> live) : BasicSimulation(std::move(live)) {}

Simulation Simulation::fork(const RunOptions& options) { return Simulation(live().fork(options)); }

RunOutcome simulate(const Model& model, const RunOptions& options) {
  return run::drive("ode", run::input_name(model), options, run::opener<BatchRun>(model));
}

}  // namespace fluvia::ode
