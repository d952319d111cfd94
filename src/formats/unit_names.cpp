#include "formats/unit_names.hpp"

#include <fmt/core.h>

#include <cmath>
#include <regex>

#include "base/text.hpp"
#include "base/units.hpp"

namespace fluvia::formats {
namespace {

struct UnitName {
  std::string_view spellings;  ///< Those of three letters or more take a plural s.
  Unit unit;
};

constexpr double survey_foot = 1200. / 3937;

constexpr UnitName unit_names[] = {
    {"m meter metre", {1, 1}},
    {"km kilometer kilometre", {1e3, 1}},
    {"dm decimeter decimetre", {0.1, 1}},
    {"cm centimeter centimetre", {1e-2, 1}},
    {"mm millimeter millimetre", {1e-3, 1}},
    {"in inch inches", {units::inch, 1}},
    {"ft foot feet", {units::foot, 1}},
    {"usft", {survey_foot, 1}},
    {"yd yard", {3 * units::foot, 1}},
    {"l liter litre", {1e-3, 3}},
    {"kg", {1e-3, 3}},
    {"s sec second", {1, 0, 1}},
    {"ms millisecond", {1e-3, 0, 1}},
    {"min minute", {60, 0, 1}},
    {"h hr hrs hour", {units::hour, 0, 1}},
    {"d day", {units::day, 0, 1}},
    {"wk week", {7 * units::day, 0, 1}},
    {"yr year", {365.25 * units::day, 0, 1}},
    {"kn kt kts knot", {1852 / units::hour, 1, -1}},
    {"cfs cusec", {units::cubic_foot, 3, -1}},
    {"cms cumec", {1, 3, -1}},
};

std::optional<Unit> simple_unit(const std::string& word) {
  for (const UnitName& name : unit_names) {
    if (fmt::format(" {} ", name.spellings).find(" " + word + " ") != std::string::npos) return name.unit;
  }
  if (word.size() > 3 && word.ends_with('s')) return simple_unit(word.substr(0, word.size() - 1));
  return {};
}

/// In lower case, with one spelling of each power, of a quotient and of the survey foot.
std::string normalised_unit(std::string_view text) {
  static const std::pair<std::regex, const char*> spellings[] = {
      {std::regex("_"), " "},
      {std::regex("²|\xB2"), "2"},  // The single bytes are those of Excel on Windows.
      {std::regex("³|\xB3"), "3"},
      {std::regex("⁻¹"), "-1"},
      {std::regex(R"(\bper\b)"), "/"},
      {std::regex(R"(\b(cubic|cu) +([a-z]+))"), "$2^3"},
      {std::regex(R"(\^|\*\*|international )"), ""},
      {std::regex(R"(\bu\.?s\.?[ -]?(survey )?(ft|foot|feet)\b|\b(ft|foot|feet)[ -]?\(?us\b\)?)"), "usft"}};
  std::string plain = to_lower(text);
  for (const auto& [pattern, spelling] : spellings) plain = std::regex_replace(plain, pattern, spelling);
  return plain;
}

}  // namespace

std::optional<Unit> parse_unit(std::string_view text) {
  constexpr std::size_t longest = 100;
  if (text.size() > longest) return {};
  static const std::regex factor(R"(^[ .*]*(/?) *([a-z]+)(-?\d)? *)");
  std::string rest = normalised_unit(trim(text));
  if (rest.empty()) return {};
  Unit product;
  for (std::smatch found; std::regex_search(rest, found, factor); rest = found.suffix()) {
    const auto unit = simple_unit(found.str(2));
    if (!unit) return {};
    const int power = (found.length(1) > 0 ? -1 : 1) * (found.length(3) > 0 ? std::stoi(found.str(3)) : 1);
    product = {product.size * std::pow(unit->size, power), product.length + power * unit->length,
               product.time + power * unit->time};
  }
  if (!rest.empty()) return {};
  return product;
}

std::optional<Unit> parse_leading_unit(std::string_view text) {
  const std::string plain = to_lower(trim(text.substr(0, 100)));
  for (const char* metres_above_datum : {"masl", "mamsl", "maod", "mod", "mahd"}) {
    if (plain == metres_above_datum) return Unit{1, 1};
  }
  for (std::size_t end = plain.size(); end > 0 && end != std::string::npos; end = plain.rfind(' ', end - 1)) {
    if (const auto unit = parse_unit(plain.substr(0, end))) return unit;
  }
  return {};
}

}  // namespace fluvia::formats
