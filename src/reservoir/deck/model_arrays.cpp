#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "reservoir/deck/editing.hpp"
#include "reservoir/deck/model_keywords.hpp"

namespace fluvia::reservoir {
namespace {

std::vector<double> read_array(const Model& model, const std::string& name) {
  const Section section = home_of_array(name);
  // A keyword that a run would refuse does not keep a program from looking.
  ReadOptions options{.allow = {"*"}};
  deck::Deck parsed = keywords_of(model, options);
  if (section == Section::grid) return read_grid_array(std::move(parsed), name);
  options.arrays[{section, name}];
  // The reader fills TRANX and its like only for a deck that has something in EDIT.
  if (section == Section::edit) append_keyword(parsed, make_keyword({name}, section, "ENDBOX"));
  LoadedDeck loaded = read_case(std::move(parsed), options);
  if (section == Section::solution) {
    auto initial = initial_arrays(loaded.model);
    if (initial.contains(name)) return std::move(initial[name]);
  }
  return std::move(loaded.arrays[{section, name}]);
}

}  // namespace

std::array<int, 3> Model::dimensions() const {
  Model bare;
  bare.deck = deck;
  bare.additions = additions;
  return read_grid_dimensions(keywords_of(bare, {}));
}

std::vector<double> Model::array(const std::string& name) const {
  std::vector<double> values = read_array(*this, to_upper(name));
  if (std::ranges::all_of(values, [](double value) { return std::isnan(value); }))
    throw InputError({deck.string()}, "the model has no values of " + to_upper(name));
  return values;
}

std::vector<double>& Model::edit_array(const std::string& name) {
  const std::string key = to_upper(name);
  if (!arrays.contains(key)) arrays.emplace(key, array(key));
  return arrays.at(key);
}

}  // namespace fluvia::reservoir
