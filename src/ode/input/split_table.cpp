#include "ode/input/split_table.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "formats/csv_reader.hpp"

namespace fluvia::ode {

SplitTable split_table(const formats::TableSource& source, const formats::TomlValue& by, const Sweep& sweep,
                       MissingRows missing) {
  if (!by) return {.parts = {{0.0, source}}};
  const std::string name = by.text();
  const std::optional<int> selector = sweep.place_of(name);
  if (!selector) by.fail("must name a swept value" + suggestion(name, sweep.names()));
  const formats::CsvTable table(source);
  const int key_column = table.column(name);
  std::map<double, DataTable> groups;
  for (int row = 0; row < table.rows(); ++row) {
    DataTable& group = groups[table.number(row, key_column)];
    group.columns.resize(table.columns() - 1);
    for (int column = 0; column < table.columns(); ++column) {
      if (column == key_column) continue;
      DataColumn& kept = group.columns[column < key_column ? column : column - 1];
      if (column < std::ssize(table.header())) kept.name = table.header()[column];
      kept.texts.push_back(table.is_number(row, column) ? fmt::format("{}", table.number(row, column))
                                                        : std::string(table.text(row, column)));
    }
  }
  const auto [axis, column] = sweep.axis_of(*selector);
  for (long long point = 0; missing == MissingRows::refused && point < axis->count; ++point) {
    const double key = axis->value(point, column);
    if (!groups.contains(key))
      throw InputError(table.header_location(), fmt::format("no row has {} = {}, which is swept", name, key));
  }
  SplitTable split{.selector = selector};
  for (auto& [key, group] : groups) {
    split.parts[key] = {fmt::format("{}, rows with {} = {}", source.name.string(), name, key),
                        std::make_shared<const DataTable>(std::move(group))};
  }
  return split;
}

}  // namespace fluvia::ode
