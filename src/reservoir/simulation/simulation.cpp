#include "fluvia/reservoir.hpp"
#include "reservoir/deck/model_keywords.hpp"
#include "reservoir/simulation/deck_run.hpp"
#include "run/live_run.hpp"

namespace fluvia::reservoir {
namespace {

Model with_properties(Model model, const std::vector<Property>& properties) {
  model.properties.insert(model.properties.end(), properties.begin(), properties.end());
  return model;
}

}  // namespace

Simulation::Simulation(const Model& model, const RunOptions& options)
    : BasicSimulation(std::make_unique<run::LiveRun>("reservoir", name_of(model), options,
                                                     run::opener<DeckRun>(model))) {}

Simulation::Simulation(std::unique_ptr<run::LiveRun> live) : BasicSimulation(std::move(live)) {}

void Simulation::apply_together(const std::vector<Instruction>& instructions) {
  live().changeable<DeckRun>().apply(instructions);
}

Simulation Simulation::fork(const RunOptions& options) { return Simulation(live().fork(options)); }

RunOutcome simulate(const Model& model, const RunOptions& options, const std::vector<Property>& properties) {
  return run::drive("reservoir", name_of(model), options,
                    run::opener<DeckRun>(with_properties(model, properties)));
}

std::vector<std::filesystem::path> input_files(const Model& model) { return keywords_of(model, {}).files; }

std::string describe_properties(const Model& model, const std::vector<Property>& properties) {
  const Case read = read_case(keywords_of(model, {}), {}).model;
  return PropertyGraph(read, with_properties(model, properties).properties).describe();
}

}  // namespace fluvia::reservoir
