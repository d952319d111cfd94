#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "reservoir/input/case.hpp"

namespace fluvia::reservoir {

struct ReadOptions {
  std::vector<std::string> allow;  ///< Unsupported keywords that the user waives.
  bool tuning = false;
};

struct LoadedDeck {
  Case model;
  std::vector<std::string> notes;            ///< For the user: what was skipped, waived or removed.
  std::vector<std::filesystem::path> files;  ///< The deck and all that it includes.
};

LoadedDeck read_case(const std::filesystem::path& deck, const ReadOptions& options = {});

}  // namespace fluvia::reservoir
