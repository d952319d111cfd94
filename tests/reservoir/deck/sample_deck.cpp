#include "sample_deck.hpp"

#include <algorithm>
#include "reservoir/field/timeline.hpp"

namespace fluvia::testing {

std::string SampleDeck::text() const {
  return "RUNSPEC\n" + runspec + "GRID\n" + geometry + grid + "EDIT\n" + edit + "PROPS\n" + fluids + curves +
         "REGIONS\n" + regions + "SOLUTION\n" + solution + "SUMMARY\n" + summary + "SCHEDULE\n" + wells +
         steps;
}

reservoir::LoadedDeck SampleDeck::load(const reservoir::ReadOptions& options) const {
  return load_text(text(), options);
}

::testing::AssertionResult SampleDeck::is_refused(const std::vector<std::string>& parts) const {
  return fails_with([&] { load(); }, parts);
}

reservoir::LoadedDeck load_text(const std::string& text, const reservoir::ReadOptions& options) {
  const TemporaryFolder folder;
  write_file(folder.path() / "A.DATA", text);
  return reservoir::read_case(folder.path() / "A.DATA", options);
}

std::vector<reservoir::FieldState> states_of(const reservoir::Case& model) {
  std::vector<reservoir::FieldState> states;
  for_each_report_step(model, [&](int, const reservoir::FieldState& state) { states.push_back(state); });
  return states;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

double transmissibility(const reservoir::Case& model, int first, int second) {
  const std::vector<int>& cells = model.grid.cartesian_index;
  for (const reservoir::Face& face : model.grid.faces) {
    if (cells[face.first] == first && cells[face.second] == second)
      return face.transmissibility / (1e-3 / 86400 / 1e5);
  }
  return 0;
}

bool has_note(const reservoir::LoadedDeck& deck, const std::string& part) {
  return std::ranges::any_of(deck.notes,
                             [&](const std::string& note) { return note.find(part) != std::string::npos; });
}

}  // namespace fluvia::testing
