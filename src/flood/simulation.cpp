#include "fluvia/flood.hpp"

#include "flood/flood_run.hpp"
#include "flood/study.hpp"
#include "run/live_run.hpp"

namespace fluvia::flood {

Simulation::Simulation(const Model& model, const RunOptions& options)
    : BasicSimulation(std::make_unique<run::LiveRun>("flood", run::input_name(model), options,
                                                     run::opener<FloodRun>(model))) {}

void Simulation::apply(const Instruction& instruction) { live().changeable<FloodRun>().apply(instruction); }

Simulation::Simulation(std::unique_ptr<run::LiveRun> live) : BasicSimulation(std::move(live)) {}

Simulation Simulation::fork(const RunOptions& options) { return Simulation(live().fork(options)); }

RunOutcome simulate(const Model& model, const RunOptions& options) {
  if (Study::is_described_by(model)) {
    return run::Session::execute("flood", run::input_name(model), options, [&](run::Session& session) {
      if (options.until)
        throw InputError("a study takes no --until; shorten its runs with --set time.end=...");
      Study study(session, model);
      if (study.root()["calibrate"]) {
        calibrate(study);
      } else {
        map_probability(study);
      }
    });
  }
  return run::drive("flood", run::input_name(model), options, run::opener<FloodRun>(model));
}

}  // namespace fluvia::flood
