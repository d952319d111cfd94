#include "fluvia/ode.hpp"

#include "ode/batch_run.hpp"
#include "ode/inference_run.hpp"
#include "ode/input/read_case.hpp"
#include "run/live_run.hpp"
#include "run/precision.hpp"

namespace fluvia::ode {
namespace {

template <class Run>
std::unique_ptr<run::SolverRun> started(run::Session& session, const Model& model, Case problem) {
  auto run = std::make_unique<Run>(session, model, std::move(problem));
  if (!run->start()) return nullptr;
  return run;
}

run::Opener opener_of(const Model& model) {
  return [model](run::Session& session) {
    Case problem = read_case(model, session.settings().take_rest(), run::precision_of(session.options()));
    if (problem.inference.kind == Inference::Kind::none)
      return started<BatchRun>(session, model, std::move(problem));
    return started<InferenceRun>(session, model, std::move(problem));
  };
}

}  // namespace

Simulation::Simulation(const Model& model, const RunOptions& options)
    : BasicSimulation(
          std::make_unique<run::LiveRun>("ode", run::input_name(model), options, opener_of(model))) {}

Simulation::Simulation(std::unique_ptr<run::LiveRun> live) : BasicSimulation(std::move(live)) {}

Simulation Simulation::fork(const RunOptions& options) { return Simulation(live().fork(options)); }

RunOutcome simulate(const Model& model, const RunOptions& options) {
  return run::drive("ode", run::input_name(model), options, opener_of(model));
}

}  // namespace fluvia::ode
