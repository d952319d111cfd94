#include "base/calendar.hpp"

#include <fmt/core.h>

#include <array>
#include <chrono>
#include <cmath>
#include <regex>

#include "base/text.hpp"
#include "base/units.hpp"

namespace fluvia {
namespace {

// <chrono> stops at the year 32767, but the calendar repeats itself every 400 years.
constexpr int cycle_years = 400;
constexpr long long cycle_days = 146097;
constexpr std::chrono::sys_days cycle_start = std::chrono::year{0} / 1 / 1;

std::chrono::year_month_day within_cycle(const Date& date) {
  return std::chrono::year{date.year % cycle_years} / date.month / date.day;
}

long long day_number(const Date& date) {
  return date.year / cycle_years * cycle_days +
         (std::chrono::sys_days{within_cycle(date)} - cycle_start).count();
}

}  // namespace

bool Date::exists() const {
  return year >= 1 && year <= last_year && month >= 1 && month <= 12 && day >= 1 && day <= 31 &&
         within_cycle(*this).ok() && seconds >= 0 && seconds <= units::day;
}

Date Date::after(double elapsed_seconds) const {
  // Rounding to a millisecond keeps a sum of steps from ending just short of midnight.
  const double total = std::round((seconds + elapsed_seconds) * 1e3) / 1e3;
  const double days = std::floor(total / units::day);
  const long long number = day_number(*this) + static_cast<long long>(days);
  const std::chrono::year_month_day date{cycle_start + std::chrono::days{number % cycle_days}};
  return {static_cast<int>(number / cycle_days) * cycle_years + static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())), total - days * units::day};
}

double Date::seconds_since(const Date& earlier) const {
  return static_cast<double>(day_number(*this) - day_number(earlier)) * units::day + seconds -
         earlier.seconds;
}

std::string Date::text() const { return fmt::format("{:04}-{:02}-{:02}", year, month, day); }

std::optional<double> parse_time_stamp(std::string_view text) {
  if (text.size() < 8 || text.size() > 40) return {};
  static const std::regex form(
      R"((?:(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d?)(\.\d\d?\.|[- ][A-Za-z]{3,9}[- ])(\d{4})))"
      R"((?:[T ] *(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:Z|UTC|([-+])(\d\d):?(\d\d)?)?)?)");
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, form)) return {};
  const auto number = [&](int part) { return parse_number(parts.str(part)).value_or(0); };
  const auto whole = [&](int part) { return static_cast<int>(number(part)); };
  Date day{whole(1), whole(2), whole(3)};
  if (parts[5].matched) {
    const std::string month = parts.str(5).substr(1, parts.length(5) - 2);
    day = {whole(6), month_number(month).value_or(parse_integer(month).value_or(0)), whole(4)};
  }
  if (!day.exists() || number(7) > 24 || number(8) >= 60 || number(9) >= 61) return {};
  const double zone = (parts.str(10) == "-" ? -1 : 1) * (3600 * number(11) + 60 * number(12));
  return day.seconds_since(Date{}) + 3600 * number(7) + 60 * number(8) + number(9) - zone;
}

std::optional<int> month_number(std::string_view name) {
  constexpr std::array<std::string_view, 12> months{"JANUARY",   "FEBRUARY", "MARCH",    "APRIL",
                                                    "MAY",       "JUNE",     "JULY",     "AUGUST",
                                                    "SEPTEMBER", "OCTOBER",  "NOVEMBER", "DECEMBER"};
  constexpr std::array<std::pair<std::string_view, int>, 4> others{
      {{"JLY", 7}, {"MAI", 5}, {"OKT", 10}, {"DES", 12}}};
  const std::string upper = to_upper(name);
  for (int month = 0; month < 12; ++month) {
    if (upper.size() >= 3 && months[month].starts_with(upper)) return month + 1;
  }
  for (const auto& [other, month] : others) {
    if (upper == other) return month;
  }
  return std::nullopt;
}

}  // namespace fluvia
