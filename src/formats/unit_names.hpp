#pragma once

#include <optional>
#include <string_view>

namespace fluvia::formats {

/// A unit made of lengths and times.
struct Unit {
  double size = 1;  ///< In SI units.
  int length = 0;   ///< The power of the metre.
  int time = 0;     ///< The power of the second.

  bool measures(int of_length, int of_time) const { return length == of_length && time == of_time; }
};

/// Reads a unit as data files name it: `ft`, `US survey foot`, `mm/hr`, `m s-1`, `m³/s`, `cfs`. A mass over
/// an area, as in `kg m-2 s-1`, is a depth of water. Empty if the text is no such unit.
std::optional<Unit> parse_unit(std::string_view text);

/// The same for a unit that further words may follow, as in `m above sea level`.
std::optional<Unit> parse_leading_unit(std::string_view text);

}  // namespace fluvia::formats
