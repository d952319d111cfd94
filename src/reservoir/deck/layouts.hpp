#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "reservoir/deck/items.hpp"

// The items and the columns of the keywords before the schedule. The readers take names, units and defaults
// from here, and so does the manual.

namespace fluvia::reservoir {

/// At 60 °F, in kg/m³.
inline constexpr double standard_water_density = 999.014;

struct KeywordLayout {
  std::string_view keywords;  ///< Separated by blanks.
  std::vector<Item> items;
};

/// Those of this folder and of the modules.
const std::vector<KeywordLayout>& keyword_layouts();

/// Empty for a keyword that has none.
std::span<const Item> layout_of(std::string_view keyword);

// The parts of that table, each in a file of its name.
std::vector<KeywordLayout> grid_layouts();
std::vector<KeywordLayout> property_layouts();
std::vector<KeywordLayout> solution_layouts();

/// Items that stand one after another.
std::vector<Item> joined(std::initializer_list<std::vector<Item>> parts);
/// The six limits of a box, from "i1", and then a "side" of its cells.
std::vector<Item> box_and_side();

}  // namespace fluvia::reservoir
