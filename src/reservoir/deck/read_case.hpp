#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "formats/deck/parser.hpp"
#include "reservoir/model/case.hpp"

namespace fluvia::reservoir {

/// Arrays over all cells, in the deck's units, each as it stands at the end of a section. NaN is no value.
using KeptArrays = std::map<std::pair<deck::Section, std::string>, std::vector<double>>;

struct ReadOptions {
  std::vector<std::string> allow;  ///< Unsupported keywords that the user waives.
  bool tuning = true;              ///< Whether TUNING and NEXTSTEP apply.
  /// If given, a file with a GRID section that continues the deck's.
  std::filesystem::path grid_changes;
  KeptArrays arrays;  ///< The keys of those to keep.
  bool checksums = false;
  /// Is told, as soon as that is known, how many active cells there are at least. It may refuse so many.
  std::function<void(std::size_t cells)> foresee_cells = [](std::size_t) {};
};

struct LoadedDeck {
  Case model;
  std::vector<std::string> notes;            ///< For the user: what was skipped, waived or removed.
  std::vector<std::filesystem::path> files;  ///< The deck and all that it includes.
  KeptArrays arrays;
  std::map<std::string, std::uint32_t> checksums;  ///< Those of `checksums_of_model`, if they are asked for.
};

LoadedDeck read_case(const std::filesystem::path& deck, const ReadOptions& options = {});
/// The two halves of that.
deck::Deck parse_deck(const std::filesystem::path& deck, const ReadOptions& options);
LoadedDeck read_case(deck::Deck parsed, const ReadOptions& options);

// These two read no more of a deck than they need.

std::array<int, 3> read_grid_dimensions(deck::Deck parsed);
/// As the operations of the GRID section leave it, over all cells and in the deck's units. NaN is no value.
std::vector<double> read_grid_array(deck::Deck parsed, const std::string& name);

}  // namespace fluvia::reservoir
