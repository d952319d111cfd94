#include "fluvia/cfd.hpp"

#include "cfd/cfd_run.hpp"
#include "run/live_run.hpp"

namespace fluvia::cfd {

Simulation::Simulation(const Model& model, const RunOptions& options)
    : BasicSimulation(std::make_unique<run::LiveRun>("cfd", run::input_name(model.configuration), options,
                                                     run::opener<CfdRun>(model))) {}

Simulation::Simulation(std::unique_ptr<run::LiveRun> live) : BasicSimulation(std::move(live)) {}

Simulation Simulation::fork(const RunOptions& options) { return Simulation(live().fork(options)); }

RunOutcome simulate(const Model& model, const RunOptions& options) {
  return run::drive("cfd", run::input_name(model.configuration), options, run::opener<CfdRun>(model));
}

RunOutcome simulate(const std::filesystem::path& mesh, const std::filesystem::path& configuration,
                    const RunOptions& options) {
  return simulate(Model{.mesh = mesh, .configuration = configuration}, options);
}

}  // namespace fluvia::cfd
