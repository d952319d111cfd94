#include "fluvia/mhd.hpp"

#include "mhd/mhd_run.hpp"
#include "run/live_run.hpp"

namespace fluvia::mhd {

Simulation::Simulation(const Model& model, const RunOptions& options)
    : BasicSimulation(std::make_unique<run::LiveRun>("mhd", run::input_name(model), options,
                                                     run::opener<MhdRun>(model))) {}

Simulation::Simulation(std::unique_ptr<run::LiveRun> live) : BasicSimulation(std::move(live)) {}

Simulation Simulation::fork(const RunOptions& options) { return Simulation(live().fork(options)); }

RunOutcome simulate(const Model& model, const RunOptions& options) {
  return run::drive("mhd", run::input_name(model), options, run::opener<MhdRun>(model));
}

}  // namespace fluvia::mhd
