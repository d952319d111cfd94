#include "flood/input/soils.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace fluvia::flood {
namespace {

struct SoilClass {
  const char* name;
  double final_rate;  ///< m/s
  double decay;       ///< 1/s
};

constexpr std::array<SoilClass, 12> classes = {{
    {"sand", 1.176e-4, 5.56e-4},
    {"loamy_sand", 2.988e-5, 4.17e-4},
    {"sandy_loam", 1.089e-5, 2.78e-4},
    {"loam", 3.396e-6, 1.67e-4},
    {"silt_loam", 1.889e-6, 1.11e-4},
    {"sandy_clay_loam", 1.186e-6, 8.33e-5},
    {"clay_loam", 6.389e-7, 5.56e-5},
    {"silty_clay_loam", 4.167e-7, 4.17e-5},
    {"sandy_clay", 3.333e-7, 3.33e-5},
    {"silty_clay", 2.500e-7, 2.78e-5},
    {"clay", 1.667e-7, 1.67e-5},
    {"impervious", 0, 0},
}};

}  // namespace

std::vector<std::string> soil_class_names() {
  std::vector<std::string> names;
  for (const SoilClass& soil : classes) names.emplace_back(soil.name);
  return names;
}

Infiltration::Soil horton_soil(const std::string& name) {
  const SoilClass& soil = *std::ranges::find(classes, name, &SoilClass::name);
  return {soil.final_rate, 5 * soil.final_rate, soil.decay};
}

void note_unknown_soils(Case& model) {
  const Infiltration& infiltration = model.infiltration;
  std::set<int> unknown;
  for (int cell = 0; cell < model.ground().cells(); ++cell) {
    const int id = static_cast<int>(infiltration.ids[cell]);
    if (model.ground().active(cell) && !infiltration.soils.contains(id)) unknown.insert(id);
  }
  std::vector<std::string> names;
  for (const int id : unknown) names.push_back(id < 0 ? "no data" : std::to_string(id));
  if (names.empty()) return;
  model.notes.push_back(
      fmt::format("no soil is given for these ids, so their cells take up no water: {}", join(names, ", ")));
}

}  // namespace fluvia::flood
