#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reservoir/deck/cell_arrays.hpp"
#include "reservoir/deck/keywords.hpp"
#include "reservoir/deck/layouts.hpp"
#include "reservoir/deck/schedule/command_keywords.hpp"

namespace fluvia::reservoir {

/// How a deck asks for a module and describes it. Lists of keywords are separated by blanks.
struct ModuleReader {
  const char* switch_keyword;  ///< The flag in RUNSPEC.
  std::vector<KeywordRow> keywords;
  std::vector<KeywordLayout> layouts;  ///< The items or columns of those.
  CommandKeywords commands;
  std::map<std::string, double>
      arrays;                ///< Those of `keywords` that operations may change, with defaults or NaN.
  const char* needs_switch;  ///< The keywords that are an error without the flag.
  const char* conflicts;     ///< The keywords that it cannot be combined with.
  /// The case has its grid, regions, fluids and initial state.
  Module (*read)(const Source& source, CellArrays& arrays, Case& model);
  const char* phases = "WATER";  ///< Those that it needs.
  const char* water_table =
      "";  ///< A keyword that may take the place of PVTW; `read` then describes the water.
};

/// The list in modules/list.cpp.
const std::vector<ModuleReader>& known_modules();

/// The number of the solute that a module's component is, for `SetConcentration`.
inline int solute_named(const Case& model, const std::string& name) {
  return model.solute_of_module(
      static_cast<int>(std::ranges::find(model.modules, name, &Module::name) - model.modules.begin()));
}

/// Those whose flag the deck has, in the order of their slots.
inline std::vector<const ModuleReader*> modules_of(const Source& source) {
  std::vector<const ModuleReader*> modules;
  for (const ModuleReader& module : known_modules()) {
    if (source.find(module.switch_keyword) != nullptr) modules.push_back(&module);
  }
  return modules;
}

}  // namespace fluvia::reservoir
