#pragma once

#include <optional>
#include <string_view>

// Units as data files name them: `ft`, `US survey foot`, `mm/hr`, `m s-1`, `m³/s`, `cfs`, `Mscf/d`. UDUNITS-2
// reads them. Its database is loaded when two units first differ.

namespace fluvia::formats {

/// How many of the unit `to` make one `from`. Empty if either is unknown, or if no factor relates them.
std::optional<double> unit_factor(std::string_view from, std::string_view to);

/// The same where further words may follow `from`, as in `m above sea level`.
std::optional<double> leading_unit_factor(std::string_view from, std::string_view to);

/// Whether a text starts with a unit that people put into a name without brackets, as in `rain_mm_per_day`.
/// Other words may be units by chance: a `dam` is ten metres.
bool starts_with_everyday_unit(std::string_view text);

/// The parts of a name such as `Q (cfs)`: what is in its last brackets, and what is before them.
std::string_view bracketed(std::string_view name);
std::string_view without_unit(std::string_view name);

}  // namespace fluvia::formats
