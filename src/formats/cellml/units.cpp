#include "formats/cellml/units.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace fluvia::formats::cellml {
namespace {

Unit si(std::array<double, 7> powers, double scale = 1, double shift = 0) {
  constexpr std::array bases = {"metre", "kilogram", "second", "ampere", "kelvin", "mole", "candela"};
  Unit unit{scale, shift};
  for (std::size_t k = 0; k < bases.size(); ++k) {
    if (powers[k] != 0) unit.powers[bases[k]] = powers[k];
  }
  return unit;
}

// clang-format off
const std::map<std::string, Unit> standard_units = {
    {"dimensionless", {}}, {"radian", {}}, {"steradian", {}}, {"metre", si({1})}, {"meter", si({1})},
    {"litre", si({3}, 1e-3)}, {"liter", si({3}, 1e-3)}, {"kilogram", si({0, 1})}, {"gram", si({0, 1}, 1e-3)},
    {"second", si({0, 0, 1})}, {"hertz", si({0, 0, -1})}, {"becquerel", si({0, 0, -1})},
    {"ampere", si({0, 0, 0, 1})}, {"kelvin", si({0, 0, 0, 0, 1})}, {"celsius", si({0, 0, 0, 0, 1}, 1, 273.15)},
    {"mole", si({0, 0, 0, 0, 0, 1})}, {"katal", si({0, 0, -1, 0, 0, 1})}, {"candela", si({0, 0, 0, 0, 0, 0, 1})},
    {"lumen", si({0, 0, 0, 0, 0, 0, 1})}, {"lux", si({-2, 0, 0, 0, 0, 0, 1})}, {"newton", si({1, 1, -2})},
    {"pascal", si({-1, 1, -2})}, {"joule", si({2, 1, -2})}, {"watt", si({2, 1, -3})}, {"gray", si({2, 0, -2})},
    {"sievert", si({2, 0, -2})}, {"coulomb", si({0, 0, 1, 1})}, {"volt", si({2, 1, -3, -1})},
    {"farad", si({-2, -1, 4, 2})}, {"ohm", si({2, 1, -3, -2})}, {"siemens", si({-2, -1, 3, 2})},
    {"weber", si({2, 1, -2, -1})}, {"tesla", si({0, 1, -2, -1})}, {"henry", si({2, 1, -2, -2})}};

const std::map<std::string, double> prefixes = {
    {"yotta", 24}, {"zetta", 21}, {"exa", 18}, {"peta", 15}, {"tera", 12}, {"giga", 9}, {"mega", 6}, {"kilo", 3},
    {"hecto", 2}, {"deka", 1}, {"deca", 1}, {"deci", -1}, {"centi", -2}, {"milli", -3}, {"micro", -6},
    {"nano", -9}, {"pico", -12}, {"femto", -15}, {"atto", -18}, {"zepto", -21}, {"yocto", -24}};
// clang-format on

Unit find_unit(const Document& document, pugi::xml_node user, const std::string& name, int depth);

Unit define_unit(const Document& document, pugi::xml_node definition, int depth) {
  const bool is_bare = document.is_version_2() && elements(definition, "unit").empty();
  if (is_bare || attribute(definition, "base_units") == "yes")
    return {.powers = {{attribute(definition, "name"), 1}}};
  Unit unit;
  const auto parts = elements(definition, "unit");
  for (const pugi::xml_node part : parts) {
    const auto number = [&](const char* key, const char* fallback) {
      return document.number(part, attribute(part, key, fallback));
    };
    const Unit base = find_unit(document, part, attribute(part, "units"), depth + 1);
    const auto named = prefixes.find(attribute(part, "prefix"));
    const double prefix = named != prefixes.end() ? named->second : number("prefix", "0");
    const double exponent = number("exponent", "1");
    unit.scale *=
        number("multiplier", "1") * std::pow(10.0, prefix * exponent) * std::pow(base.scale, exponent);
    for (const auto& [name, power] : base.powers) unit.powers[name] += power * exponent;
    if (parts.size() == 1 && exponent == 1) unit.shift = base.shift - unit.scale * number("offset", "0");
  }
  std::erase_if(unit.powers, [](const auto& entry) { return std::abs(entry.second) < 1e-9; });
  return unit;
}

Unit find_unit(const Document& document, pugi::xml_node user, const std::string& name, int depth) {
  if (depth > 100) document.fail(user, fmt::format("the units \"{}\" are defined through themselves", name));
  for (pugi::xml_node scope = user; !scope.empty(); scope = scope.parent()) {
    for (const pugi::xml_node definition : elements(scope, "units")) {
      if (attribute(definition, "name") == name) return define_unit(document, definition, depth);
    }
  }
  for (const auto& [import, source] : document.imports()) {
    for (const pugi::xml_node link : elements(import, "units")) {
      if (attribute(link, "name") == name)
        return find_unit(*source, source->model(), attribute(link, "units_ref"), depth + 1);
    }
  }
  if (!standard_units.contains(name))
    document.fail(user, fmt::format("the units \"{}\" are not defined", name));
  return standard_units.at(name);
}

}  // namespace

Unit unit_of(const Document& document, pugi::xml_node user) {
  return find_unit(document, user, attribute(user, "units"), 0);
}

}  // namespace fluvia::formats::cellml
