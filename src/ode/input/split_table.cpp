#include "ode/input/split_table.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace fluvia::ode {

SplitTable split_table(formats::SeriesTable& table, const formats::TomlValue& by, const Sweep& sweep,
                       MissingRows missing) {
  SplitTable split{.columns = table.columns()};
  if (!by) {
    for (int row = 0; row < table.rows(); ++row) split.parts[0].push_back(row);
    return split;
  }
  const std::string name = by.text();
  split.selector = sweep.place_of(name);
  if (!split.selector) by.fail("must name a swept value" + suggestion(name, sweep.names()));
  const auto key_column = std::ranges::find_if(split.columns, [&](int column) {
    table.select(column);
    return to_lower(table.name()) == to_lower(name);
  });
  if (key_column == split.columns.end() || split.columns.size() == 1) {
    throw InputError(
        table.header_location(),
        fmt::format(R"(the table needs a column "t" or "time", one "{}" of numbers, and the values)", name));
  }
  split.columns.erase(key_column);
  for (int row = 0; row < table.rows(); ++row) split.parts[table.value(row)].push_back(row);
  const auto [axis, column] = sweep.axis_of(*split.selector);
  for (long long point = 0; missing == MissingRows::refused && point < axis->count; ++point) {
    const double key = axis->value(point, column);
    if (!split.parts.contains(key))
      throw InputError(table.header_location(), fmt::format("no row has {} = {}, which is swept", name, key));
  }
  return split;
}

}  // namespace fluvia::ode
