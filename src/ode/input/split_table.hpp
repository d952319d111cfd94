#pragma once

#include <map>
#include <optional>
#include <vector>

#include "formats/series.hpp"
#include "formats/toml_case.hpp"
#include "ode/input/sweep.hpp"

namespace fluvia::ode {

/// A table of which each run takes the rows that have its value of a swept name.
struct SplitTable {
  std::optional<int> selector;  ///< The place of that name in the sweep. Without one, there is one part.
  std::map<double, std::vector<int>> parts;  ///< The rows, by that value.
  std::vector<int> columns;                  ///< All but those of the time and of that name.
};

enum class MissingRows { refused, allowed };

/// `by` is the key that names the column, if it exists. Throws InputError if a run has no rows, unless that
/// is `allowed`; its part is then missing.
SplitTable split_table(formats::SeriesTable& table, const formats::TomlValue& by, const Sweep& sweep,
                       MissingRows missing = MissingRows::refused);

}  // namespace fluvia::ode
