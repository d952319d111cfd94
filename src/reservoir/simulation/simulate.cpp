#include "fluvia/reservoir.hpp"
#include "reservoir/simulation/brine_as_oil.hpp"
#include "reservoir/simulation/deck_run.hpp"
#include "reservoir/state/property_graph.hpp"
#include "run/session.hpp"

namespace fluvia::reservoir {

RunOutcome simulate(const std::filesystem::path& deck, const RunOptions& options,
                    const std::vector<Property>& properties) {
  return run::Session::execute("reservoir", deck, options, [&](run::Session& session) {
    DeckRun deck_run(session, deck, properties);
    while (!deck_run.over()) deck_run.step();
    deck_run.close();
  });
}

std::string describe_properties(const std::filesystem::path& deck, const std::vector<Property>& properties) {
  const Case model = read_case(deck).model;
  return PropertyGraph(with_brine_as_oil(model).value_or(model), properties).describe();
}

}  // namespace fluvia::reservoir
