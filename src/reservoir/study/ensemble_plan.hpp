#pragma once

#include <optional>

#include "formats/deck/parser.hpp"
#include "formats/toml_case.hpp"

namespace fluvia::reservoir {

/// One future of an ensemble.
struct Branch {
  std::string name;
  std::vector<deck::Keyword> keywords;  ///< Of the SCHEDULE section.
};

/// The `[ensemble]` of a study, and its branches.
struct EnsemblePlan {
  int members = 1;
  int seed = 1;
  bool matches = true;               ///< Whether a mismatch is minimised for each member.
  bool includes = false;             ///< Whether those of members that are not matched are written.
  std::vector<std::string> vectors;  ///< Empty for those of the deck.
  std::vector<std::string> devices;  ///< Empty for that of the command line.

  std::vector<std::filesystem::path> realisations;  ///< A file for each member, or none.
  std::filesystem::path replaced;                   ///< The include whose place each takes, if any.
  deck::Section section = deck::Section::grid;      ///< Else the section at whose end it goes.

  std::optional<double> day;  ///< On which the branches part; else at the end of the deck's schedule.
  std::vector<Branch> branches;
  std::vector<std::filesystem::path> files;  ///< All that it reads.
  Location where;
};

EnsemblePlan read_ensemble_plan(const formats::TomlValue& root, const std::filesystem::path& study);

/// The deck with a member's file. Throws InputError if the deck does not include the one to be replaced.
deck::Deck with_realisation(deck::Deck parsed, const EnsemblePlan& plan, int member);

/// The deck with the keywords of a branch on a day. Those with report times of their own take the place of
/// the rest of the schedule.
deck::Deck with_branch(deck::Deck parsed, const Branch& branch, double day);

}  // namespace fluvia::reservoir
