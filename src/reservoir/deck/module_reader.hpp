#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::reservoir {

/// How a deck asks for a module and describes it. Lists of keywords are separated by blanks.
struct ModuleReader {
  const char* switch_keyword;  ///< The flag in RUNSPEC.
  std::vector<KeywordRow> keywords;
  CommandKeywords commands;
  std::map<std::string, double>
      arrays;                ///< Those of `keywords` that operations may change, with defaults or NaN.
  const char* needs_switch;  ///< The keywords that are an error without the flag.
  const char* conflicts;     ///< The keywords that it cannot be combined with.
  /// The case has its grid, regions and fluids.
  Module (*read)(const Source& source, CellArrays& arrays, const Case& model);
};

/// The list in modules/list.cpp.
const std::vector<ModuleReader>& known_modules();

/// Those whose flag the deck has, in the order of their slots.
inline std::vector<const ModuleReader*> modules_of(const Source& source) {
  std::vector<const ModuleReader*> modules;
  for (const ModuleReader& module : known_modules()) {
    if (source.find(module.switch_keyword) != nullptr) modules.push_back(&module);
  }
  return modules;
}

}  // namespace fluvia::reservoir
