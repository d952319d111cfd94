#include "base/data.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "base/text.hpp"
#include "fluvia/error.hpp"

namespace fluvia {

const std::vector<double>& DataTable::operator[](const std::string& name) const {
  std::vector<std::string> names;
  for (const DataColumn& column : columns) {
    if (!column.texts.empty()) continue;
    if (column.name == name) return column.numbers;
    names.push_back(column.name);
  }
  refuse_name("column of numbers", name, names);
}

std::string shape_text(const std::vector<int>& shape) { return fmt::format("({})", fmt::join(shape, ", ")); }

std::vector<int> shape_on(std::vector<int> grid, std::size_t count) {
  const auto places = std::accumulate(grid.begin(), grid.end(), std::size_t{1}, std::multiplies());
  if (count > places) grid.push_back(static_cast<int>(count / places));
  return grid;
}

void reverse_rows(std::vector<double>& values, int rows) {
  const std::ptrdiff_t length = std::ssize(values) / rows;
  const auto start = [&](int row) { return values.begin() + row * length; };
  for (int row = 0; row < rows / 2; ++row)
    std::swap_ranges(start(row), start(row + 1), start(rows - 1 - row));
}

void refuse_name(const std::string& kind, const std::string& name, const std::vector<std::string>& known) {
  constexpr std::size_t most_listed = 40;
  std::string hint = "; there are: " + (known.empty() ? "none" : join(known, ", "));
  if (known.size() > most_listed) hint = suggestion(name, known);
  throw InputError(fmt::format("there is no {} \"{}\"{}", kind, name, hint));
}

}  // namespace fluvia
