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

std::optional<double> parse_time_stamp(std::string_view text, DateOrder order) {
  if (text.size() < 8 || text.size() > 40) return {};
  static const std::regex form(
      R"((?:(\d{4})[-/](\d\d?)[-/](\d\d?)|(\d\d?)([-./ ])(\d\d?|[A-Za-z]{3,9})\5(\d{4})))"
      R"((?:[T ] *(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:Z|UTC|([AP])M|([-+])(\d\d):?(\d\d)?)?)?)");
  enum Part {
    year = 1,
    month,
    day,
    first,
    mark,
    second,
    last,
    hours,
    minutes,
    seconds,
    half_day,
    sign,
    zone_hours,
    zone_minutes
  };
  std::match_results<std::string_view::const_iterator> parts;
  if (!std::regex_match(text.begin(), text.end(), parts, form)) return {};
  const auto number = [&](Part part) { return parse_number(parts.str(part)).value_or(0); };
  const auto whole = [&](Part part) { return static_cast<int>(number(part)); };
  Date date{whole(year), whole(month), whole(day)};
  if (parts[first].matched) {
    const std::optional<int> named = month_number(parts.str(second));
    date = {whole(last), named.value_or(whole(second)), whole(first)};
    const bool is_open = !named && parts.str(mark) != ".";
    if (is_open && (order == DateOrder::unknown || parts.str(mark) == " ")) return {};
    if (is_open && order == DateOrder::month_first) std::swap(date.month, date.day);
  }
  if (!date.exists() || number(hours) > 24 || number(minutes) >= 60 || number(seconds) >= 61) return {};
  const int hour =
      parts[half_day].matched ? whole(hours) % 12 + (parts.str(half_day) == "P" ? 12 : 0) : whole(hours);
  const double zone =
      (parts.str(sign) == "-" ? -1 : 1) * (3600 * number(zone_hours) + 60 * number(zone_minutes));
  return date.seconds_since(Date{}) + 3600 * hour + 60 * number(minutes) + number(seconds) - zone;
}

bool is_time_stamp(std::string_view text) {
  return parse_time_stamp(text, DateOrder::day_first) || parse_time_stamp(text, DateOrder::month_first);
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
