#include "flood/input/land_cover.hpp"
#include "flood/input/soils.hpp"

namespace fluvia::flood {
namespace {

/// The depth in metres that a soil can retain, and the way back (NRCS, TR-55, equation 2-4).
double retention_of(double curve_number) { return 25.4 / curve_number - 0.254; }
double curve_number_of(double retention) { return 25.4 / (retention + 0.254); }

Infiltration::Soil read_soil(const TomlValue& soil, InfiltrationLaw law, std::vector<std::string> keys) {
  if (law == InfiltrationLaw::curve_number) {
    keys.emplace_back("curve_number");
    const double number = soil.allow_only(keys)["curve_number"].positive();
    if (number > 100) soil["curve_number"].fail("must be at most 100");
    return {retention_of(number), 0, 0};
  }
  if (law == InfiltrationLaw::green_ampt) {
    keys.insert(keys.end(), {"conductivity_mm_per_hour", "suction", "moisture_deficit"});
    soil.allow_only(keys);
    const double deficit = soil["moisture_deficit"].non_negative();
    if (deficit > 1) soil["moisture_deficit"].fail("is a fraction of the soil's volume, at most 1");
    return {soil["conductivity_mm_per_hour"].non_negative() * mm_per_hour,
            soil["suction"].non_negative() * deficit, 0};
  }
  const std::array<std::string, 3> names = {"final_mm_per_hour", "initial_mm_per_hour", "decay_per_hour"};
  const std::array units = {mm_per_hour, mm_per_hour, 1. / 3600};
  keys.insert(keys.end(), {"class", names[0], names[1], names[2]});
  soil.allow_only(keys);
  Infiltration::Soil values{};
  if (soil["class"]) values = horton_soil(soil["class"].choice(soil_class_names()));
  for (int k = 0; k < 3; ++k) {
    if (soil[names[k]] || !soil["class"]) values[k] = soil[names[k]].non_negative() * units[k];
  }
  return values;
}

void take_soils_of(const LandCover& cover, Case& model) {
  Infiltration& infiltration = model.infiltration;
  const std::map<InfiltrationLaw, std::vector<std::string>> columns = {
      {InfiltrationLaw::horton, {"class", "final_mm_per_hour", "initial_mm_per_hour", "decay_per_hour"}},
      {InfiltrationLaw::green_ampt, {"conductivity_mm_per_hour", "suction", "moisture_deficit"}},
      {InfiltrationLaw::curve_number, {"curve_number"}}};
  for (int row = 0; row < cover.classes(); ++row) {
    try {
      infiltration.soils[row] =
          read_soil(cover.values(row, columns.at(infiltration.law)), infiltration.law, {});
    } catch (const InputError& error) {
      throw InputError(cover.location(row), error.what());
    }
  }
  infiltration.ids = cover.rows();
}

void read_soil_map(const TomlValue& section, Case& model) {
  Infiltration& infiltration = model.infiltration;
  section.allow_only({"model", "map", "soil"});
  const TomlValue map = section["map"];
  const FieldRules rules{.without_data = -1};
  infiltration.ids =
      map.array() != nullptr ? read_field(map, rules, model) : read_field(map.path(), rules, model);
  if (!section["soil"]) section.fail("has a map, and needs an [[infiltration.soil]] for each of its ids");
  for (const TomlValue& soil : section["soil"].items()) {
    const int id = static_cast<int>(soil["id"].integer(0));
    if (!infiltration.soils.emplace(id, read_soil(soil, infiltration.law, {"id"})).second) {
      soil["id"].fail("is that of an earlier soil");
    }
  }
}

/// A cell over several soils gets the mean of their curve numbers by area, which TR-55 calls the composite.
void compose_curve_numbers(Case& model) {
  constexpr double steps = 100;  // The new soils, for each unit of the curve number.
  Infiltration& infiltration = model.infiltration;
  Field numbers{.values = std::vector<double>(model.ground().cells(), 100)};
  for (int pixel = 0; pixel < model.ground().cells(); ++pixel) {
    if (!model.ground().active(pixel)) continue;
    const auto soil = infiltration.soils.find(static_cast<int>(infiltration.ids[pixel]));
    if (soil != infiltration.soils.end()) numbers.values[pixel] = curve_number_of(soil->second[0]);
  }
  infiltration.ids = model.subgrid->mean(numbers);
  infiltration.soils.clear();
  for (double& id : infiltration.ids.values) {
    id = std::max(std::round(steps * id), 1.0);
    infiltration.soils[static_cast<int>(id)] = {retention_of(id / steps), 0, 0};
  }
}

}  // namespace

void read_infiltration(const TomlValue& section, const LandCover* cover, Case& model) {
  if (!section) return;
  Infiltration& infiltration = model.infiltration;
  const std::map<std::string, InfiltrationLaw> laws = {{"horton", InfiltrationLaw::horton},
                                                       {"green_ampt", InfiltrationLaw::green_ampt},
                                                       {"curve_number", InfiltrationLaw::curve_number}};
  infiltration.law = laws.at(section["model"].choice({"horton", "green_ampt", "curve_number"}));
  if (section["map"] || section["soil"]) {
    read_soil_map(section, model);
  } else if (cover != nullptr && section.entries().size() == 1) {
    take_soils_of(*cover, model);
  } else {
    infiltration.soils[1] = read_soil(section, infiltration.law, {"model"});
    return;
  }
  note_unknown_soils(model);
  if (!model.subgrid) return;
  if (infiltration.law == InfiltrationLaw::curve_number) {
    compose_curve_numbers(model);
  } else {
    infiltration.ids = model.subgrid->commonest(infiltration.ids);
  }
}

}  // namespace fluvia::flood
