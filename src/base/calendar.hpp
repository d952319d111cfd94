#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fluvia {

/// A moment in the Gregorian calendar, of any year from 1 to `Date::last_year`.
struct Date {
  static constexpr int last_year = 5'000'000;

  int year = 1970;
  int month = 1;       ///< From 1.
  int day = 1;         ///< From 1.
  double seconds = 0;  ///< Since midnight.

  bool exists() const;
  Date after(double elapsed_seconds) const;
  double seconds_since(const Date& earlier) const;

  /// Such as "2015-01-31".
  std::string text() const;

  bool operator==(const Date&) const = default;
};

/// How to read a date such as `01/05/2024`.
enum class DateOrder { unknown, day_first, month_first };

/// The seconds from 1970 to a time stamp such as `2024-05-01`, `2024-05-01T06:30:00+02:00`, `2024/05/01
/// 06:30`, `01.05.2024 06:30` or `1-May-2024`. One without a zone counts as UTC.
std::optional<double> parse_time_stamp(std::string_view text, DateOrder order = DateOrder::unknown);

/// Whether a text is a time stamp in either order.
bool is_time_stamp(std::string_view text);

/// 1 to 12 for a month's English name or its first three letters, in any case. JLY is July, and the
/// Norwegian and German MAI, OKT and DES are known too.
std::optional<int> month_number(std::string_view name);

}  // namespace fluvia
