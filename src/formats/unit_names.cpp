#include "formats/unit_names.hpp"

#include <udunits2.h>

#include <memory>
#include <mutex>
#include <regex>
#include <string>

#include "base/site_packages.hpp"
#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia::formats {
namespace {

constexpr std::size_t longest_unit = 100;

/// The words of hydrologists, surveyors and reservoir engineers, in terms that UDUNITS knows.
std::string in_standard_terms(std::string_view text) {
  const auto any_case = [](const char* pattern) { return std::regex(pattern, std::regex::icase); };
  static const std::pair<std::regex, const char*> jargon[] = {
      {std::regex("_"), " "},
      {std::regex(R"( \d+$)"), ""},  // The year of a datum is no factor.
      {std::regex("⁻¹"), "-1"},
      {std::regex(R"(\bM[Ll]\b)"), "megaliter"},
      {any_case(R"(\binternational )"), ""},
      {any_case(R"(\b(cubic|cu) +([a-z]+))"), "$2^3"},
      {any_case(R"(\bu\.?s\.?[ -]?(survey )?(ft|foot|feet)\b|\b(ft|foot|feet)[ -]?\(?us\b\)?)"),
       "US_survey_foot"},
      {any_case(R"(\bm(asl|amsl|aod|od|ahd)\b)"), "m"},  // Metres above a datum.
      {any_case(R"(\b(hr|min|yr|kt)s\b)"), "$1"},
      {any_case(R"(\bwks?\b)"), "week"},
      {any_case(R"(\bkn\b)"), "knot"},
      {any_case(R"(\b(cfs|cusecs?)\b)"), "(ft3/s)"},
      {any_case(R"(\b(cms|cumecs?|m3s(?!-))\b)"), "(m3/s)"},
      {any_case(R"(\bgpm\b)"), "(gallon/min)"},
      {any_case(R"(\bmgd\b)"), "(1e6 gallon/day)"},
      {any_case(R"(\bmm(stb|bbl|scf)\b)"), "(1e6 $1)"},  // In the oil field, M is a thousand.
      {any_case(R"(\bm(stb|bbl|scf)\b)"), "(1e3 $1)"},
      {any_case(R"(\b(stb|rb)\b)"), "bbl"},
      {any_case(R"(\bscf\b)"), "ft3"},
      {any_case(R"(\b[sr]m(3|³))"), "m3"},
      {any_case(R"(\b[sr]cc\b)"), "cm3"},
      {any_case(R"(\b(bar)s?a\b|\b(psi|atm)a\b)"), "$1$2"}};
  std::string standard(trim(text));
  for (const auto& [pattern, term] : jargon) standard = std::regex_replace(standard, pattern, term);
  return standard;
}

ut_system* unit_database() {
  static ut_system* const database = [] {
    ut_set_error_message_handler(ut_ignore);
    const auto shipped = in_site_packages("fluvia/udunits/udunits2.xml");
    return ut_read_xml(shipped ? shipped->c_str() : nullptr);
  }();
  if (database == nullptr) {
    throw Error(
        "the database of UDUNITS-2, which converts units, is not installed; install it (on Debian: apt "
        "install "
        "libudunits2-data) or set UDUNITS2_XML_PATH to the path of udunits2.xml");
  }
  return database;
}

std::optional<double> standard_factor(const std::string& from, const std::string& to) {
  static std::mutex turn;  // The library's parser has global state.
  const std::lock_guard lock(turn);
  using Unit = std::unique_ptr<ut_unit, decltype(&ut_free)>;
  using Converter = std::unique_ptr<cv_converter, decltype(&cv_free)>;
  const Unit source(ut_parse(unit_database(), from.c_str(), UT_UTF8), ut_free);
  const Unit target(ut_parse(unit_database(), to.c_str(), UT_UTF8), ut_free);
  const Converter converter(ut_get_converter(source.get(), target.get()), cv_free);
  if (!converter || cv_convert_double(converter.get(), 0) != 0) return {};
  return cv_convert_double(converter.get(), 1);
}

}  // namespace

std::optional<double> unit_factor(std::string_view from, std::string_view to) {
  if (trim(from).empty() || from.size() > longest_unit) return {};
  if (from == to) return 1;
  const std::string source = in_standard_terms(from);
  const std::string target = in_standard_terms(to);
  // Letter case tells mega from milli, so it is dropped only if the units make no sense with it.
  if (const auto factor = standard_factor(source, target)) return factor;
  if (const auto factor = standard_factor(source, to_lower(target))) return factor;
  return standard_factor(to_lower(source), to_lower(target));
}

std::optional<double> leading_unit_factor(std::string_view from, std::string_view to) {
  from = trim(from.substr(0, longest_unit));
  if (const auto factor = unit_factor(from, to)) return factor;
  // The words that are dropped name a datum or a place. None may divide, as in `mm per step`.
  static const std::regex divides(R"(/|\bper\b|[a-z]-\d\b)", std::regex::icase);
  const std::size_t blank = from.rfind(' ');
  if (blank == std::string_view::npos || std::regex_search(std::string(from.substr(blank)), divides))
    return {};
  return leading_unit_factor(from.substr(0, blank), to);
}

bool starts_with_everyday_unit(std::string_view text) {
  static const std::regex word(
      "^([cdkm]?m|(centi|deci|kilo|milli)?met(er|re)|in|inch|inches|ft|foot|feet|usft|yd|yard|m?l|lit(er|re)|"
      "kg|"
      "cubic|cu|cfs|cusec|cms|cumec|gpm|mgd|m?s|sec|(milli)?second|min|minute|h|hr|hour|d|day|wk|week|yr|"
      "year)"
      "s?(?![a-z])");
  const std::string plain = to_lower(text.substr(0, longest_unit));
  std::smatch found;
  if (!std::regex_search(plain, found, word)) return false;
  return found.length(1) > 1 || found.length(0) == 1;  // A letter takes no plural: Hs is the height of waves.
}

std::string_view bracketed(std::string_view name) {
  const std::size_t open = name.find_last_of("([");
  if (open == std::string_view::npos) return {};
  return trim(name.substr(open + 1, name.find_first_of(")]", open) - open - 1));
}

std::string_view without_unit(std::string_view name) { return trim(name.substr(0, name.find_last_of("(["))); }

}  // namespace fluvia::formats
