#pragma once

#include <map>
#include <optional>

#include "formats/toml_case.hpp"
#include "ode/input/sweep.hpp"

namespace fluvia::ode {

/// A table of which each run takes the rows that have its value of a swept name.
struct SplitTable {
  std::optional<int> selector;  ///< The place of that name in the sweep. Without one, there is one part.
  std::map<double, formats::TableSource> parts;  ///< By that value, and without its column.
};

/// `by` is the key that names the column, if it exists. Throws InputError if a run has no rows, unless that
/// is `allowed`; its part is then missing.
enum class MissingRows { refused, allowed };
SplitTable split_table(const formats::TableSource& source, const formats::TomlValue& by, const Sweep& sweep,
                       MissingRows missing = MissingRows::refused);

}  // namespace fluvia::ode
